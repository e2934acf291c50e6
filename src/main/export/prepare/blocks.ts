import { contextBeside, describeSourceCount, textOf } from '@shared/report/reading'
import type { Block, Citation, Sentence } from '@shared/report/schema'
import { labelsOf, passagesOf, proseOf, retractionIn, type Citing } from './prose'
import { isolated, oneLine, plainTextOf, words } from './text'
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
        const count = describeSourceCount(block.confidence?.[index])
        const content = proseOf(item, citing)
        return count ? [...content, words(' '), { type: 'aside', text: `(${count})` }] : content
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
  // A quotation's attribution is already an author-date citation.
  const spoken = citing.style === 'numbered' ? sentences : sentences.map((sentence) => ({ ...sentence, citations: [] }))
  const credit = [words('— '), ...labelsOf(passages, citing), words(place === null ? '' : ` (${isolated(place)})`)]
  if (spoken !== sentences) credit.push(...retractionIn(passages).flatMap((flag) => [words(' '), flag]))
  return { type: 'quote', content: proseOf(spoken, citing), credit: passages.length === 0 ? [] : credit }
}

const FIGURE = /^[~≈<>+−(-]?\p{Sc}?\s?\d[\d.,\s]*(?:%|\p{Sc}|\p{L}{1,3})?\)?$/u

// Widths are in letters of a table's usual type.
const PAGE = 84
const PADDING = 3
const CITATION_NUMBER = 3
/** A longer word is an address, or text without spaces, and may break anywhere. */
const LONGEST_WORD = 16
const LONGEST_CELL = 60
const SMALLEST_SCALE = 0.55

/** As wide as its widest row, so that no cell is lost. */
function tableOf(table: Block & { type: 'table' }, citing: Citing): Part {
  const count = table.rows.reduce((most, row) => Math.max(most, row.length), Math.max(1, table.header.length))
  const headings = Array.from({ length: count }, (_, index) => oneLine(table.header[index] ?? ''))
  const rows = table.rows.map((row) => headings.map((_, index) => proseOf(row[index] ?? [], citing)))
  const { shares, scale } = fit(headings.map((heading, index) => [heading, ...rows.map((row) => spaceOf(row[index]!))]))
  const columns = headings.map((heading, index) => ({
    heading,
    share: shares[index]!,
    isNumeric: areFigures(table.rows.map((row) => row[index] ?? [])),
  }))
  return { type: 'table', columns, rows, scale }
}

/** Text that takes about the room of the cell. */
function spaceOf(cell: Inline[]): string {
  return cell
    .map((inline) =>
      inline.type === 'numbers' ? '0'.repeat(CITATION_NUMBER * inline.passages.length) : plainTextOf([inline]),
    )
    .join('')
}

/** Each column gets room for its longest word. The rest of the width is shared by the amount of text in each. */
function fit(columns: string[][]): { shares: number[]; scale: number } {
  const least = columns.map(
    (cells) =>
      PADDING +
      longest(
        cells.flatMap((cell) => cell.split(' ')),
        LONGEST_WORD,
      ),
  )
  const wishes = columns.map((cells) => longest(cells, LONGEST_CELL))
  const spare = Math.max(0, PAGE - sum(least))
  const widths = least.map((own, index) => own + (spare * wishes[index]!) / sum(wishes))
  return {
    shares: widths.map((width) => width / sum(widths)),
    scale: Math.max(SMALLEST_SCALE, Math.min(1, PAGE / sum(least))),
  }
}

function longest(texts: string[], limit: number): number {
  return Math.min(
    limit,
    texts.reduce((most, text) => Math.max(most, text.length), 1),
  )
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0)
}

function areFigures(cells: Sentence[][]): boolean {
  const filled = cells.map((cell) => cell.map(textOf).join(' ').trim()).filter((text) => /[\p{L}\d]/u.test(text))
  return filled.length > 0 && filled.every((text) => FIGURE.test(text))
}
