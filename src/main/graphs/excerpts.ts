import type { Draft } from '@shared/report/schema'
import type { Corpus } from '../library/corpus'
import { quotedTableOf, rangeOf, sliceOf, type Evidence, type Excerpt, type SourceRange } from '../text/evidence'

/** Looks up the words of each piece of evidence. */
export function excerptsOf(evidence: (SourceRange | Evidence)[], corpus: Corpus): Excerpt[] {
  return evidence.map((one) => {
    const range = rangeOf(one)
    const passage = corpus.passageAt(range)
    const sentences = passage.kind === 'table' ? [] : corpus.sentencesAround(passage)
    return {
      ...range,
      topic: 'topic' in one ? one.topic : '',
      ...corpus.documentOf(range.snapshotId),
      page: passage.page,
      locator: corpus.locatorOf(passage, range),
      context: passage.context,
      table: quotedTableOf(passage, range),
      quote: sliceOf(passage, range),
      before: sentences.findLast(({ end }) => end <= range.start)?.text ?? '',
      after: sentences.find(({ start }) => start >= range.end)?.text ?? '',
    }
  })
}

/** A finished draft's evidence, in the order of its citation numbers. */
export function excerptsCitedIn({ citations }: Pick<Draft, 'citations'>, corpus: Corpus): Excerpt[] {
  return excerptsOf(citations, corpus).map((excerpt, index) => ({ ...excerpt, retracted: citations[index]?.retracted }))
}
