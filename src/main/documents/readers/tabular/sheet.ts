import { countOf, lettersFor, listOfRanges, shorten } from '@shared/format/words'
import type { HiddenContent } from '../../hidden'
import type { Meter } from '../../limits'
import type { Draft, DraftBlock } from '../../reader'
import { commentBlocks } from '../../structure/spans'
import { isFilled, rowBlocks, type Row } from './rows'

/** What a cell adds to the text besides its value. */
const SEPARATOR_LENGTH = 3
/** Excel's and LibreOffice's. */
const LAST_COLUMN = 16_383
const STOCK_NAME = /^(?:sheet|tabelle|feuille?|hoja|foglio|planilha|blad|лист|シート|工作表) ?1?$/i

/** Stands for a formula that was saved without its result. */
export const NOT_CALCULATED = '[not calculated]'

/** `row` is the number that the user sees; `column` counts from 0. */
export interface Place {
  row: number
  column: number
}

/** Holds only the rows that have something in them. */
export interface Sheet {
  name: string
  rows: Map<number, Row>
  /** Ranges of cells that show the value of their first. */
  merges: [first: Place, last: Place][]
  /** Text that floats above the cells. */
  notes: DraftBlock[]
  comments: (Place & { text: string })[]
  hidden: {
    isWhole: boolean
    rows: Set<number>
    columns: Set<number>
    /** Cells whose format or colour shows nothing. */
    cells: Place[]
    notes: DraftBlock[]
  }
  write(place: Place, text: string): void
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

  const hidden: Sheet['hidden'] = { isWhole: false, rows: new Set(), columns: new Set(), cells: [], notes: [] }
  return { name, rows, merges: [], notes: [], comments: [], hidden, write }
}

/** A tick box or a drop-down list floats above a cell, and is read as part of it. */
export function addControl(sheet: Sheet, place: Place, text: string): void {
  sheet.write(place, `${text} ${sheet.rows.get(place.row)?.cells[place.column] ?? ''}`.trim())
}

export function hideColumns({ hidden }: Sheet, first: number, last: number, count: Meter): void {
  const end = Math.min(last, LAST_COLUMN)
  count(Math.max(0, end - first))
  for (let column = Math.max(0, first); column <= end; column++) hidden.columns.add(column)
}

export function workbookDraft(sheets: readonly Sheet[], hidden: HiddenContent, count: Meter): Draft {
  const filled = sheets
    .map((sheet) => shownOf(sheet, hidden, count))
    .filter(({ rows, notes }) => rows.length + notes.length > 0)
  const blocks = filled.flatMap(({ name, rows, notes }) => {
    const heading: DraftBlock = {
      kind: 'heading',
      level: 1,
      text: filled.length === 1 && STOCK_NAME.test(name) ? '' : name,
    }
    return [heading, ...rowBlocks(rows), ...notes].map((block) => ({ ...block, sheet: name }))
  })
  const warning = blocks.some(({ text }) => text.includes(NOT_CALCULATED))
    ? `Some formulas were saved without their results, and read as ${NOT_CALCULATED}. Open the workbook and save it again.`
    : undefined
  return { ok: true, title: null, blocks, warning }
}

/** Including a sheet brings in all that is hidden of it. */
function shownOf(sheet: Sheet, hidden: HiddenContent, count: Meter): Pick<Sheet, 'name' | 'notes'> & { rows: Row[] } {
  const { name } = sheet
  const label = describeHidden(sheet)
  const isTrimmed = label !== null && hidden.leavesOut(name, label)
  if (isTrimmed && sheet.hidden.isWhole) return { name, rows: [], notes: [] }
  const gone = isTrimmed ? sheet.hidden : createSheet(name, count).hidden
  for (const { row, column } of gone.cells) sheet.rows.get(row)?.cells.splice(column, 1, '')
  for (const [first, last] of sheet.merges) spread(sheet, first, last, gone, count)
  const placeOf = placesWithout(gone.columns)
  const rows = [...sheet.rows.values()]
    .filter(({ number }) => !gone.rows.has(number))
    .map((row) => withoutColumns(row, gone.columns, placeOf))
    .filter(({ cells }) => cells.some(isFilled))
  const comments = sheet.comments
    .filter(({ row, column, text }) => isFilled(text) && !gone.rows.has(row) && !gone.columns.has(column))
    .flatMap(({ row, column, text }) => {
      // Comments follow the table, so each names its cell and its row's label.
      const label = sheet.rows.get(row)?.cells.find((cell, at) => isFilled(cell) && !gone.columns.has(at))
      const blocks = commentBlocks(`${lettersOf(column)}${row}${label ? ` (${shorten(label, 80)})` : ''}: ${text}`)
      count(blocks[0]?.text.length ?? 0)
      return blocks
    })
  const notes = [...sheet.notes, ...(isTrimmed ? [] : sheet.hidden.notes), ...comments]
  return { name, notes, rows: rows.sort((a, b) => a.number - b.number) }
}

/** Null if nothing that is hidden has text. */
function describeHidden({ name, rows, notes, comments, hidden }: Sheet): string | null {
  const whole = `the sheet “${shorten(name, 80)}”`
  if (hidden.isWhole) return rows.size + notes.length + comments.length + hidden.notes.length > 0 ? whole : null
  const columns = new Set<number>()
  for (const { cells } of hidden.columns.size > 0 ? rows.values() : [])
    for (const [column, text] of cells.entries()) if (hidden.columns.has(column) && isFilled(text)) columns.add(column)
  for (const { column } of comments) if (hidden.columns.has(column)) columns.add(column)
  const parts = [
    listed(
      'row',
      [...new Set([...rows.keys(), ...comments.map(({ row }) => row)])].filter((row) => hidden.rows.has(row)),
      String,
    ),
    listed('column', [...columns], lettersOf),
    hidden.cells.length > 0 && countOf(hidden.cells.length, 'cell'),
    hidden.notes.length > 0 && 'a text box',
  ].filter(Boolean)
  return parts.length === 0 ? null : `${parts.join(', ')} of ${whole}`
}

function listed(noun: string, numbers: number[], nameOf: (number: number) => string): string | false {
  const sorted = numbers.toSorted((a, b) => a - b)
  return sorted.length > 0 && `${noun}${sorted.length > 1 ? 's' : ''} ${listOfRanges(sorted, nameOf)}`
}

function lettersOf(column: number): string {
  return lettersFor(column).toUpperCase()
}

/** A merged cell's value is repeated down its range, so that each row can be quoted alone. It shows if any part does. */
function spread(sheet: Sheet, first: Place, last: Place, gone: Sheet['hidden'], count: Meter): void {
  const text = sheet.rows.get(first.row)?.cells[first.column]
  if (!text) return
  let { row: top, column } = first
  while (top < last.row && gone.rows.has(top)) top++
  while (column < last.column && gone.columns.has(column)) column++
  count(Math.max(0, last.row - first.row) + column - first.column)
  for (let row = top; row <= last.row; row++) if (row === top || sheet.rows.has(row)) sheet.write({ row, column }, text)
  const row = sheet.rows.get(top)
  if (row && last.column > column) (row.spans ??= []).push({ from: column, to: last.column })
}

function withoutColumns(row: Row, gone: ReadonlySet<number>, placeOf: (column: number) => number): Row {
  if (gone.size === 0) return row
  const spans = row.spans?.map(({ from, to }) => ({ from: placeOf(from), to: placeOf(to + 1) - 1 }))
  return { ...row, spans, cells: row.cells.filter((_, column) => !gone.has(column)) }
}

/** Gives the place that a column has once those that are `gone` have closed up. */
function placesWithout(gone: ReadonlySet<number>): (column: number) => number {
  const places = [0]
  return (column) => {
    const wanted = Math.min(column, LAST_COLUMN + 1)
    for (let next = places.length - 1; next < wanted; next++) places.push((places[next] ?? 0) + Number(!gone.has(next)))
    return places[wanted] ?? column
  }
}
