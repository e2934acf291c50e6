import type { Draft } from '@shared/report'
import { type Evidence, type Excerpt, sliceOf } from '../evidence/evidence'
import type { Corpus } from '../library/corpus'

/** Looks up the words of each piece of evidence. */
export function excerptsOf(evidence: Evidence[], corpus: Corpus): Excerpt[] {
  return evidence.map((range) => {
    const passage = corpus.passageAt(range)
    const sentences = passage.kind === 'table' ? [] : corpus.sentencesAround(passage)
    return {
      ...range,
      ...corpus.documentOf(range.snapshotId),
      page: passage.page,
      locator: corpus.locatorOf(passage, range),
      context: passage.context,
      quote: sliceOf(passage, range),
      before: sentences.findLast(({ end }) => end <= range.start)?.text ?? '',
      after: sentences.find(({ start }) => start >= range.end)?.text ?? '',
    }
  })
}

/** A finished draft's evidence, in the order of its citation numbers. */
export function excerptsCitedIn({ citations }: Pick<Draft, 'citations'>, corpus: Corpus): Excerpt[] {
  return excerptsOf(
    citations.map(({ snapshotId, start, end }) => ({ snapshotId, start, end, topic: '' })),
    corpus,
  ).map((excerpt, index) => ({ ...excerpt, retracted: citations[index]?.retracted }))
}
