import { textOf } from '@shared/report/reading'
import type { Block, Sentence } from '@shared/report/schema'
import { proseOf, type Citing } from './prose'
import { oneLine, plainTextOf } from './text'
import type { Inline, Part } from './types'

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
export function tableOf(table: Block & { type: 'table' }, citing: Citing): Part {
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

/** Each column gets room for its longest word, and what is left goes by how much each has to say. */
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
