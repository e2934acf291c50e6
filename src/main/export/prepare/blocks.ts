import { contextBeside, describeConfidence } from '@shared/report/reading'
import type { Block, Citation } from '@shared/report/schema'
import { labelsOf, passagesOf, proseOf, retractionIn, type Citing } from './prose'
import { tableOf } from './table'
import { isolated, oneLine, words } from './text'
import type { Inline, Part } from './types'

export function partOf(block: Block, citing: Citing, citations: Citation[]): Part {
  switch (block.type) {
    case 'heading':
      return { ...block, text: oneLine(block.text) }
    case 'paragraph':
      return { type: 'paragraph', content: proseOf(block.sentences, citing) }
    case 'quote':
      return quoteOf(block, citing, citations)
    case 'list': {
      const items = block.items.map((item, index): Inline[] => {
        const confidence = block.confidence?.[index]
        const content = proseOf(item, citing)
        return confidence
          ? [...content, words(' '), { type: 'aside', text: `(${describeConfidence(confidence)})` }]
          : content
      })
      return { type: 'list', ordered: block.ordered, items }
    }
    case 'table':
      return tableOf(block, citing)
    case 'code':
    case 'math':
      return block
  }
}

function quoteOf({ sentences, context }: Block & { type: 'quote' }, citing: Citing, citations: Citation[]): Part {
  const passages = passagesOf(sentences, citing)
  const place = contextBeside(
    context,
    citations.find(({ number }) => number === passages.at(-1)?.number),
  )
  // Its credit is already an author-date citation.
  const spoken = citing.style === 'numbered' ? sentences : sentences.map((sentence) => ({ ...sentence, citations: [] }))
  const credit = [words('— '), ...labelsOf(passages, citing), words(place === null ? '' : ` (${isolated(place)})`)]
  if (spoken !== sentences) credit.push(...retractionIn(passages).flatMap((flag) => [words(' '), flag]))
  return { type: 'quote', content: proseOf(spoken, citing), credit: passages.length === 0 ? [] : credit }
}
