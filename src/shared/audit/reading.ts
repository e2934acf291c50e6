import { sentencesOf, standingOf } from '../report/reading'
import type { Report, Sentence } from '../report/schema'
import { FINDINGS, findingSchema, type AuditedReference, type Finding } from './schema'

/** A sentence that the user has accepted keeps its findings, and is no longer counted under them. */
export function hasOpenFinding(sentence: Sentence, finding: Finding): boolean {
  return standingOf(sentence) !== 'accepted' && (sentence.findings?.includes(finding) ?? false)
}

/** How many sentences have each finding that occurs. The local model's doubts are not counted as certain. */
export function tallyOfFindings(sentences: Sentence[]): { finding: Finding; label: string; count: number }[] {
  return findingSchema.options.flatMap((finding) => {
    const found = sentences.filter((sentence) => hasOpenFinding(sentence, finding))
    const isUnsure = finding === 'unsupported' && found.some(({ judge }) => judge === 'local')
    const label = `${isUnsure ? 'possibly ' : ''}${FINDINGS[finding].label}`
    return found.length === 0 ? [] : { finding, label, count: found.length }
  })
}

/** Each with the number of sentences that rest on it. */
export function referencesOf({ audit, blocks }: Report): (AuditedReference & { claims: number })[] {
  const uses = Map.groupBy(
    sentencesOf(blocks).flatMap(({ references = [] }) => references),
    (place) => place,
  )
  return (audit?.references ?? []).map((reference, place) => ({ ...reference, claims: uses.get(place)?.length ?? 0 }))
}
