import type { Draft } from '@shared/report'
import { withConfidence } from '../../evidence/confidence'
import { type Manuscript, publish } from '../../evidence/manuscript'
import type { Corpus } from '../../library/corpus'

/** Numbers a judged manuscript's citations, and rates its key findings. */
export function finishDraft(manuscript: Manuscript, corpus: Corpus): Draft {
  return rateFindings(publish(manuscript), corpus)
}

export function rateFindings(draft: Draft, corpus: Corpus): Draft {
  const families = corpus.familiesOf(draft.citations.map(({ snapshotId }) => snapshotId))
  return withConfidence(draft, ({ snapshotId }) => families.get(snapshotId) ?? snapshotId)
}
