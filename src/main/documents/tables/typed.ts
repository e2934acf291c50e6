import { cellsOf, columnsOf, numberIn, rowsOf } from '@shared/document/cells'
import type { Snapshot, Table, TextRange } from '@shared/document/snapshot'
import { CURRENCY_CODE } from '@shared/format/figures'
import { countOf } from '@shared/format/words'
import { splitBefore } from '@shared/lists'
import { readDates } from '../../text/figures/dates'
import { plainDigits, withoutNoteMark } from '../../text/figures/figure'

export type Value = string | number | null
export type Tabled = Pick<Snapshot, 'format' | 'text' | 'blocks' | 'tables' | 'outline'>

/** A table as SQL sees it. */
export interface TypedTable extends Pick<Table, 'page' | 'caption' | 'unit'> {
  /** What tells it from its document's other tables: its page, sheet or section. */
  place: string
  columns: string[]
  types: ('number' | 'date' | 'text')[]
  rows: Value[][]
  /** Totals and notes, which would be counted twice among the rows. */
  totals: Value[][]
  /** Where its header row stands, or its first row if it has none, and where each of `rows` does. */
  head: TextRange
  ranges: TextRange[]
  /** What was guessed or left out. */
  notes: string[]
}

const SHEETS = /^(?:csv|xlsx?|ods)$/
const TOTAL_WORDS = String.raw`(?:grand |sub-? ?)?tota(?:ls?|le|al|ux)|sum|summa|(?:gesamt|zwischen)?summe|(?:ins)?gesamt|итого|всего|[合总總小][计計]`
const HAS_TOTAL = new RegExp(String.raw`(?<!\p{L})(?:${TOTAL_WORDS})(?!\p{L})`, 'iu')
const IS_TOTAL = new RegExp(String.raw`^(?:${TOTAL_WORDS}|average|mean)(?: ?\(.*\))? ?:?$`, 'iu')
const NOTE = /^[*#†`]|: |(?:\S+ ){4}/
const MISSING = /^(?:[^\p{L}\d]*|#.*|n[/.]?[am]\.?|nan|null|none)$/iu
/** Leading zeros and long runs of digits make a code, which a number would change. */
const CODE = /^(?:0\d+|\d{16,})$/
const WITH_POINT = /^(?:[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3}|\d*)(?:\.\d+)?$/
const WITH_COMMA = /^(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?$/
const DIGITS = /[.,]?\d(?:[\d.,]|[ '](?=\d{3}(?!\d)))*/
const TIME = /[ T,]+(\d\d?):(\d\d(?::\d\d)?) ?(?:([ap])m)?$/i

/** A document's tables with numbers as numbers and dates in ISO form. One that runs over pages is one table. */
export function typedTables(document: Tabled): TypedTable[] {
  const headOf = ({ caption, unit, header }: Table): string => JSON.stringify([caption, unit, header])
  const isAnother = (table: Table, parts: readonly Table[]): boolean => {
    const last = parts.at(-1)!
    const isNext = last.page ? table.page === last.page + 1 : document.text.slice(last.end, table.start).trim() === ''
    return !isNext || table.header.length === 0 || headOf(last) !== headOf(table)
  }
  return splitBefore(document.tables, isAnother).map((parts) => typed(document, parts))
}

function typed(document: Tabled, parts: [Table, ...Table[]]): TypedTable {
  const [{ page, caption, unit, header, start }] = parts
  const isSheet = SHEETS.test(document.format)
  const lines = parts
    .flatMap((part) => rowsOf(document, part))
    .map((row) => {
      const cells: string[] = []
      for (const cell of cellsOf(row)) cells[cell.column] = document.text.slice(cell.start, cell.end)
      return { range: { start: row.start, end: row.end }, cells }
    })
    .filter(({ cells }) => !header.some((tier) => tier.every((label, column) => label === cells[column])))
  const fullLabels = columnsOf({ header, unit }).map((label) => label.replace(/ › [-–—]$/, ''))
  const ownLabels = isSheet ? labelsUnderGroups(header) : null
  const labels = ownLabels ?? fullLabels
  const width = lines.reduce((widest, { cells }) => Math.max(widest, cells.length), labels.findLastIndex(Boolean) + 1)
  const columns = uniqueNames(Array.from({ length: width }, (_, index) => labels[index] || `column_${index + 1}`))

  const isNote = ([first = '', ...rest]: string[]): boolean => width > 1 && NOTE.test(first) && rest.join('') === ''
  const end = lines.findLastIndex(({ cells }) => !isNote(cells)) + 1
  const grid = lines.slice(0, end).map(({ cells }) => Array.from(columns, (_, index) => cells[index] ?? ''))
  const notes = ownLabels ? [`In full, its headers are: ${fullLabels.join('; ')}.`] : []
  const tableMark = decimalMarkOf(grid.flat())
  const read = columns.map((name, index) =>
    readColumn(
      grid.map((cells) => cells[index] ?? ''),
      tableMark ?? (isSheet ? null : '.'),
      (note) => notes.push(`In “${name}”, ${note}`),
    ),
  )
  const types = read.map(({ type }) => type)
  const values = lines.map(({ cells }, row) =>
    read.map((column, index) => (row < end ? column.values[row] : cells[index]) ?? null),
  )
  const found = totalsIn(grid, values, types)
  // A statement's totals are the lines that its readers ask for, so only a plain list loses its own.
  const totals = isSheet || (found.size === 1 && found.has(end - 1)) ? found : new Set<number>()
  if (totals !== found && found.size > 0) notes.push('Totals are among its rows, as printed.')
  const isData = (_: unknown, row: number): boolean => row < end && !totals.has(row)
  const first = document.blocks.find((block) => block.start === start)
  return {
    place: page ? `p${page}` : (document.outline.findLast((section) => section.start <= start)?.title ?? ''),
    page,
    caption,
    unit,
    columns,
    types,
    rows: values.filter(isData),
    totals: values.filter((value, row) => !isData(value, row)),
    head: { start, end: first?.end ?? start },
    ranges: lines.filter(isData).map(({ range }) => range),
    notes,
  }
}

/** The lower of two tiers, where the upper only groups columns that have names of their own. */
function labelsUnderGroups([upper = [], lower, ...more]: string[][]): string[] | null {
  if (!lower || more.length > 0 || !upper.some((label, column) => label !== '' && label === upper[column + 1]))
    return null
  return new Set(lower).size === lower.length && lower.every((label) => /\p{L}{2}/u.test(label)) ? lower : null
}

/** SQL tells no capitals apart. */
export function uniqueNames(names: string[]): string[] {
  const taken = new Set<string>()
  return names.map((wanted) => {
    let name = wanted
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${wanted}_${count}`
    taken.add(name.toLowerCase())
    return name
  })
}

const CURRENCY_AT_AN_END = new RegExp(`^${CURRENCY_CODE} ?| ?${CURRENCY_CODE}$`)

type Mark = '.' | ','

/** Null where no cell tells, as "1,234" does not. */
function decimalMarkOf(cells: string[]): Mark | null {
  let lead = 0
  for (const cell of cells)
    if (/\d[.,]\d/.test(cell)) lead += Number(numberOf(cell, '.') !== null) - Number(numberOf(cell, ',') !== null)
  return lead === 0 ? null : lead > 0 ? '.' : ','
}

function numberOf(cell: string, mark: Mark): number | null {
  if (/^-?\d+$/.test(cell)) return Number(cell)
  const plain = plainDigits(withoutNoteMark(cell))
    .replace(CURRENCY_AT_AN_END, '')
    .replace(/^([\d.,]+)-$/, '-$1')
  if (/^[-+]?\d(?:[.,]\d+)?e[-+]\d\d?$/i.test(plain)) return Number(plain.replace(',', '.'))
  const written = DIGITS.exec(plain)?.[0] ?? ''
  const digits = written.replace(/[ ']/g, '')
  if (!(mark === '.' ? WITH_POINT : WITH_COMMA).test(digits)) return null
  return numberIn(plain.replace(written, digits.replaceAll(mark === '.' ? ',' : '.', '').replace(',', '.')))
}

function readColumn(
  cells: string[],
  tableMark: Mark | null,
  note: (text: string) => void,
): { type: TypedTable['types'][number]; values: Value[] } {
  const filled = cells.filter((cell) => !MISSING.test(cell))
  const isMost = (values: Value[]): boolean => 2 * values.filter((value) => value !== null).length > filled.length
  const mark = decimalMarkOf(filled) ?? tableMark
  const numbers = cells.map((cell) => numberOf(cell, mark ?? '.'))
  if (isMost(numbers) && !filled.some((cell) => CODE.test(cell))) {
    const unsure = mark === null ? cells.findIndex((cell, row) => numbers[row] !== null && /\d[.,]\d/.test(cell)) : -1
    if (unsure >= 0)
      note(`“${cells[unsure]}” is read as ${numbers[unsure]}: no cell shows which mark is the decimal one.`)
    const others = cells.filter((cell, row) => numbers[row] === null && !MISSING.test(cell) && !HAS_TOTAL.test(cell))
    if (others.length > 0) note(`${countOf(others.length, 'cell')} such as “${others[0]}” held no plain number.`)
    // Words would sort above every number. What may be a code, such as A-17, is kept.
    return {
      type: 'number',
      values: cells.map((cell, row) => numbers[row] ?? (/^(?=.*\d)[\w.-]+$/.test(cell) ? cell : null)),
    }
  }
  const texts = cells.map((cell) => cell || null)
  if (!filled.slice(0, 5).some((cell) => dateOf(cell, 'day') ?? dateOf(cell, 'month')))
    return { type: 'text', values: texts }
  const [byDay = [], byMonth = []] = (['day', 'month'] as const).map((first) =>
    cells.map((cell) => dateOf(cell, first)),
  )
  const lead = byDay.filter(Boolean).length - byMonth.filter(Boolean).length
  const dates = lead < 0 ? byMonth : byDay
  // Nobody who puts the month first writes dots.
  const unsure = lead === 0 && cells.find((cell, row) => byDay[row] !== byMonth[row] && !cell.includes('.'))
  if (unsure) note(`dates stay text: no cell shows whether “${unsure}” has its day or its month first.`)
  if (unsure || !isMost(dates)) return { type: 'text', values: texts }
  return { type: 'date', values: cells.map((cell, row) => dates[row] ?? (/\d/.test(cell) ? cell : null)) }
}

/** `first` is what a date of numbers alone opens with, unless that is its year. */
function dateOf(cell: string, first: 'day' | 'month'): string | null {
  if (/^\d{4}-\d\d-\d\d(?:$|T)/.test(cell)) return cell
  const [time = '', hour, minutes, half] = TIME.exec(cell) ?? []
  const text = plainDigits(cell.slice(0, cell.length - time.length))
  const opening = /^(\d\d?)[-/.] ?\d/.exec(text)?.[1]
  const { year, month, day } =
    readDates(text)
      .flatMap(({ start, end, readings }) => (start === 0 && end === text.length ? readings : []))
      // A year of two digits is read as POSIX does.
      .find((date) => (date.year ?? 0) < 2069 && (!opening || date[first] === Number(opening))) ?? {}
  if (!year || !day) return null
  const two = (number: number | undefined): string => String(number).padStart(2, '0')
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)
  return `${year}-${two(month)}-${two(day)}${time && ` ${two(hours)}:${minutes}`}`
}

/** A label alone makes a total only at the foot. Elsewhere the row must add up, since "Total Recall" is a film. */
function totalsIn(grid: string[][], values: Value[][], types: TypedTable['types']): Set<number> {
  const isNamed = (cells: string[]): boolean => IS_TOTAL.test(cells.find(Boolean) ?? '')
  const foot = grid.findLastIndex((cells) => !isNamed(cells)) + 1
  const totals = new Set<number>()
  const sums = types.map(() => ({ all: 0, group: 0 }))
  for (const [row, cells] of grid.entries()) {
    const figures = sums.flatMap((sum, column) => {
      const value = values[row]?.[column]
      return typeof value === 'number' ? { sum, value } : []
    })
    const addUp = figures.filter(({ sum, value }) =>
      [sum.all, sum.group].some((total) => value !== 0 && Math.abs(total - value) <= Math.abs(value) / 500),
    )
    const isBare =
      row > 1 && row === grid.length - 1 && cells[0] === '' && figures.length === cells.filter(Boolean).length
    const isLabelled = isBare || cells.some((cell) => HAS_TOTAL.test(cell))
    if ((foot > 0 && row >= foot) || (isLabelled && addUp.length > 0 && 2 * addUp.length >= figures.length)) {
      totals.add(row)
      for (const sum of sums) sum.group = 0
    } else for (const { sum, value } of figures) Object.assign(sum, { all: sum.all + value, group: sum.group + value })
  }
  return totals
}
