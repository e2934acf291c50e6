import { type Evidence, type Excerpt, sliceOf } from '../../evidence/evidence'
import type { Corpus } from '../../library/corpus'
import { asData, attributes, tag } from '../prompting'

/** Looks up the words of each piece of evidence. */
export function excerptsOf(evidence: Evidence[], corpus: Corpus): Excerpt[] {
  return evidence.map((range) => {
    const passage = corpus.passageAt(range)
    const neighbours = passage.kind === 'table' ? [] : passage.sentences
    const before = neighbours.findLast(({ end }) => end <= range.start)
    const after = neighbours.find(({ start }) => start >= range.end)
    return {
      ...range,
      ...corpus.documentOf(range.snapshotId),
      page: passage.page,
      context: passage.context,
      quote: sliceOf(passage, range),
      before: before ? sliceOf(passage, before) : '',
      after: after ? sliceOf(passage, after) : '',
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
