import type { Draft } from '@shared/report/schema'
import { withConfidence } from '../evidence/confidence'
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
