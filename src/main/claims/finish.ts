import type { Block, Citation, Confidence, Draft, Sentence } from '@shared/report/schema'
import type { Corpus } from '../library/corpus'
import { publish, type Manuscript } from './draft/manuscript'

/** Numbers a judged manuscript's citations, and rates its key findings. */
export function finishDraft(manuscript: Manuscript, corpus: Corpus): Draft {
  return rateFindings(publish(manuscript), corpus)
}

/** Numbers the citations of a later version of `earlier`, whose findings are rated only if those were. */
export function finishLike(earlier: Draft, manuscript: Manuscript, corpus: Corpus): Draft {
  return isRated(earlier) ? finishDraft(manuscript, corpus) : publish(manuscript)
}

export function isRated({ blocks }: Draft): boolean {
  return blocks.some((block) => block.type === 'list' && block.confidence)
}

export function rateFindings(draft: Draft, corpus: Corpus): Draft {
  const families = corpus.familiesOf(draft.citations.map(({ snapshotId }) => snapshotId))
  return withConfidence(draft, ({ snapshotId }) => families.get(snapshotId) ?? snapshotId)
}

/** Rates each key finding. They are the first numbered list, since a heading could be in any language. */
export function withConfidence(draft: Draft, familyOf: (citation: Citation) => string): Draft {
  const findings = draft.blocks.find((block) => block.type === 'list' && block.ordered)
  const rate = (block: Block): Block => {
    if (block !== findings || block.type !== 'list') return block
    const confidence = block.items.map((item) => confidenceOf(item, draft.citations, familyOf))
    return confidence.some(({ sources }) => sources > 0) ? { ...block, confidence } : block
  }
  return { ...draft, blocks: draft.blocks.map(rate) }
}

function confidenceOf(
  sentences: Sentence[],
  citations: Citation[],
  familyOf: (citation: Citation) => string,
): Confidence {
  const cited = sentences.flatMap((sentence) => sentence.citations.flatMap((number) => citations[number - 1] ?? []))
  const sources = new Set(cited.map(familyOf)).size
  const has = (...verdicts: Sentence['verdict'][]): boolean =>
    sentences.some(({ verdict }) => verdicts.includes(verdict))
  if (has('unsupported', 'uncited') || sentences.some(({ unfound }) => unfound) || sources === 0)
    return { level: 'low', sources }
  const isRecomputed = sentences.some(({ calculations }) => calculations?.length)
  const isBorneOut = (has('supported', 'quoted') || isRecomputed) && !has('partly', 'unchecked')
  if (cited.some(({ retracted }) => retracted)) {
    const sound = new Set(cited.filter(({ retracted }) => !retracted).map(familyOf)).size
    return { level: isBorneOut && sound > 1 ? 'medium' : 'low', sources }
  }
  if (sources === 1) return { level: isBorneOut ? 'medium' : 'low', sources }
  const isEstimated = sentences.some(({ judge }) => judge === 'local')
  return { level: isBorneOut && !isEstimated ? 'high' : 'medium', sources }
}
