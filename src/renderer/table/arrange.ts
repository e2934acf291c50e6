import { unitAt, type Unit } from '@shared/format/units'
import { isDoubtful, isUnfilled, textOfCell, type Cell, type Row } from '@shared/table/view'
import { withWords } from '../find/matches'
import { sortBy, type SortKey } from '../ui/sort'

/** Column 0 is the document, and the questions follow. */
interface Order {
  column: number
  isDescending: boolean
}

export const FILTERS = {
  doubtful: { label: 'In doubt', has: isDoubtful },
  empty: {
    label: 'No answer',
    has: ({ state, value }) => value === null && ['not-reported', 'no-passage', 'corrected'].includes(state),
  },
  unfilled: { label: 'Not filled', has: isUnfilled },
  unread: { label: 'Not read', has: ({ state }) => state === 'unreadable' || state === 'skipped' },
  corrected: { label: 'Corrected', has: ({ state }) => state === 'corrected' },
} satisfies Record<string, { label: string; has: (cell: Cell) => boolean }>
export type Filter = keyof typeof FILTERS

export interface Arrangement {
  words: string
  /** Keeps the rows that have such a cell. */
  filter: Filter | null
  /** Keeps the rows whose cell in each of these columns reads so. */
  values: Record<number, string>
  order: Order | null
}

export const UNARRANGED: Arrangement = { words: '', filter: null, values: {}, order: null }

export function arrange(rows: Row[], { words, filter, values, order }: Arrangement): Row[] {
  const kept = rows.filter(
    ({ cells }) =>
      (filter === null || cells.some(FILTERS[filter].has)) &&
      cells.every((cell, index) => !(index + 1 in values) || textOfCell(cell) === values[index + 1]),
  )
  const found = withWords(kept, words, (row) => [row.name, titleOf(row), ...row.cells.map(textOfCell)].join('\n'))
  return order ? sortBy(found, sortKeysIn(rows, order.column), order.isDescending) : found
}

export function titleOf({ document, name }: Row): string {
  return document?.title ?? name.slice(name.lastIndexOf('/') + 1)
}

function sortKeysIn(rows: Row[], column: number): (row: Row) => SortKey | null {
  if (column === 0) return (row) => ({ text: titleOf(row) })
  const amounts = amountsOf(rows.flatMap(({ cells }) => cells[column - 1] ?? []))
  return ({ cells }) => {
    const cell = cells[column - 1]
    return cell?.value == null ? null : { text: cell.value, amount: amounts.get(cell) }
  }
}

const SCALES: Record<string, number> = { k: 1e3, thousand: 1e3, million: 1e6, bn: 1e9, billion: 1e9, trillion: 1e12 }

const IN_THOUSANDS = String.raw`[1-9]\d{0,2}(?:[,\s]\d{3})+(?!\d)(?:\.\d+)?`
const DIGITS = String.raw`${IN_THOUSANDS}|\d+,\d+|\d*\.?\d+`
const RANGE_END = String.raw`\s?(?:[-–±]|to)\s?(?:${DIGITS})`
const FIGURE = new RegExp(
  String.raw`(?<minus>[-−])?(?<currency>\p{Sc}\s?)?(?<digits>${DIGITS})(?:${RANGE_END})?` +
    String.raw`(?:\s?(?<scale>${Object.keys(SCALES).join('|')})\b)?`,
  'u',
)
/** "5m" and "$5 m", but not "500 m". */
const M_FOR_MILLION = /(?<=\d)m\b|(?<=\p{Sc}[\d.,]+) m\b/u
/** All that may stand before the figure of a text that is to sort as a number. */
const LEAD_IN = /^(?:about|around|approximately|over|nearly|n ?=|us|usd|eur|gbp|[~≈<>≤≥+\s])*$/

interface Amount {
  value: number
  unit: Unit | null
}

/**
 * What a column's cells come to, where they hold a figure: in its commonest unit, which a bare number is taken to have.
 * So "500 g" is less than "3 kg".
 */
function amountsOf(cells: Cell[]): Map<Cell, number> {
  const amounts = cells.flatMap((cell) => {
    const amount = amountIn(cell)
    return amount ? { cell, ...amount } : []
  })
  const usual = commonest(amounts.flatMap(({ unit }) => unit ?? []))
  const factorOf = (unit: Unit | null): number => (unit && unit.measure === usual?.measure ? unit.size / usual.size : 1)
  return new Map(amounts.map(({ cell, value, unit }) => [cell, value * factorOf(unit)]))
}

/** The run has already read a number column's figures. In any other, only one that begins the text counts. */
function amountIn({ value, number }: Cell): Amount | null {
  const text = (value ?? '').toLowerCase().replace(M_FOR_MILLION, ' million')
  const figure = FIGURE.exec(text)
  if (!figure?.groups) return number === null ? null : { value: number, unit: null }

  const { minus, currency, digits = '', scale = '' } = figure.groups
  const unit = currency ? null : unitAt(text.slice(figure.index + figure[0].length))
  if (number !== null) return { value: number, unit }
  if (!LEAD_IN.test(text.slice(0, figure.index))) return null
  return { value: (minus ? -1 : 1) * numberOf(digits) * (SCALES[scale] ?? 1), unit }
}

/** A comma that parts no thousands is a decimal point. */
function numberOf(digits: string): number {
  return Number(digits.search(IN_THOUSANDS) === 0 ? digits.replace(/[,\s]/g, '') : digits.replace(',', '.'))
}

function commonest(units: Unit[]): Unit | undefined {
  return [...Map.groupBy(units, (unit) => unit).values()].toSorted((a, b) => b.length - a.length)[0]?.[0]
}
