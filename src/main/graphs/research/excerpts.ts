import { type Evidence, type Excerpt, sliceOf } from '../../evidence/evidence'
import type { Corpus } from '../../library/corpus'
import { asData, attributes, tag } from '../prompting'

/** Looks up the words of each piece of evidence. */
export function excerptsOf(evidence: Evidence[], corpus: Corpus): Excerpt[] {
  return evidence.map((range) => {
    const passage = corpus.passageAt(range)
    const sentences = passage.kind === 'table' ? [] : corpus.sentencesAround(passage)
    return {
      ...range,
      ...corpus.documentOf(range.snapshotId),
      page: passage.page,
      context: passage.context,
      quote: sliceOf(passage, range),
      before: sentences.findLast(({ end }) => end <= range.start)?.text ?? '',
      after: sentences.find(({ start }) => start >= range.end)?.text ?? '',
    }
  })
}

export function renderExcerpt(excerpt: Excerpt, alias: string): string {
  const { name, title, page, context, topic, before, quote, after } = excerpt
  const where = attributes({
    id: alias,
    file: name,
    title: name.endsWith(title) ? null : title,
    page,
    under: context,
    note: topic,
  })
  return `<evidence${where}>${[asData(before), tag('quote', quote), asData(after)].join(' ').trim()}</evidence>`
}
