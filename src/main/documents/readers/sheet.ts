import type { Meter } from '../limits'
import type { DraftBlock } from '../reader'
import { rowBlocks, type Row } from './rows'

/** What a cell adds to the text besides its value. */
const SEPARATOR_LENGTH = 3
const STOCK_NAME = /^(?:sheet|tabelle|feuille?|hoja|foglio|planilha|blad|лист|シート|工作表) ?1?$/i

/** `row` is the number that the user sees; `column` counts from 0. */
interface Place {
  row: number
  column: number
}

/** Holds only the rows that have something in them. */
export interface Sheet {
  name: string
  rows: Map<number, Row>
  /** Text that floats above the cells. */
  notes: DraftBlock[]
  write(place: Place, text: string): void
  /** Call it once the cells are written. The value is repeated down the range, so that each row can be quoted alone. */
  merge(first: Place, last: Place): void
}

export function createSheet(name: string, count: Meter): Sheet {
  const rows = new Map<number, Row>()

  function write({ row: number, column }: Place, text: string): void {
    if (text.trim() === '' || number < 1) return
    const row = rows.get(number) ?? { number, cells: [] }
    count(text.length + SEPARATOR_LENGTH * Math.max(1, column + 1 - row.cells.length))
    while (row.cells.length < column) row.cells.push('')
    row.cells[column] = text
    rows.set(number, row)
  }

  function merge(first: Place, last: Place): void {
    const top = rows.get(first.row)
    const text = top?.cells[first.column]
    if (!top || !text) return
    if (last.column > first.column) (top.spans ??= []).push({ from: first.column, to: last.column })
    count(Math.max(0, last.row - first.row))
    for (let row = first.row + 1; row <= last.row; row++) if (rows.has(row)) write({ row, column: first.column }, text)
  }

  return { name, rows, notes: [], write, merge }
}

export function workbookBlocks(sheets: readonly Sheet[]): DraftBlock[] {
  const filled = sheets.filter(({ rows, notes }) => rows.size > 0 || notes.length > 0)
  return filled.flatMap(({ name, rows, notes }) => {
    const heading: DraftBlock = { kind: 'heading', text: filled.length === 1 && STOCK_NAME.test(name) ? '' : name }
    const cells = rowBlocks([...rows.values()].sort((a, b) => a.number - b.number))
    return [heading, ...cells, ...notes].map((block) => ({ ...block, sheet: name }))
  })
}
