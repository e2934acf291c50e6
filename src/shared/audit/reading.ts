import { type AuditedReference, type Finding, findingSchema } from './schema'
import type { Report, Sentence } from '../report'
import { sentencesOf, standingOf } from '../report-reading'

/** A sentence that the user has accepted keeps its findings, and is no longer counted under them. */
export function hasOpenFinding(sentence: Sentence, finding: Finding): boolean {
  return standingOf(sentence) !== 'accepted' && (sentence.findings?.includes(finding) ?? false)
}

/** How many sentences have each finding that occurs. */
export function tallyOfFindings(sentences: Sentence[]): { finding: Finding; count: number }[] {
  return findingSchema.options
    .map((finding) => ({ finding, count: sentences.filter((sentence) => hasOpenFinding(sentence, finding)).length }))
    .filter(({ count }) => count > 0)
}

/** Each with the number of sentences that rest on it. */
export function referencesOf({ audit, blocks }: Report): (AuditedReference & { claims: number })[] {
  const uses = Map.groupBy(
    sentencesOf(blocks).flatMap(({ references = [] }) => references),
    (place) => place,
  )
  return (audit?.references ?? []).map((reference, place) => ({ ...reference, claims: uses.get(place)?.length ?? 0 }))
}
