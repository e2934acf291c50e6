import { type Cell, isDoubtful, isUnfilled, type Row, textOfCell } from '@shared/table/view'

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

const COLLATOR = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' })

export function arrange(rows: Row[], { words, filter, values, order }: Arrangement): Row[] {
  const wanted = words.toLowerCase().split(/\s+/).filter(Boolean)
  const kept = rows.filter(
    (row) =>
      (filter === null || row.cells.some(FILTERS[filter].has)) &&
      row.cells.every((cell, index) => (values[index + 1] ?? textOfCell(cell)) === textOfCell(cell)) &&
      (wanted.length === 0 || holdsAll(row, wanted)),
  )
  return order ? kept.sort((a, b) => compare(keyOf(a, order.column), keyOf(b, order.column), order)) : kept
}

export function titleOf({ document, name }: Row): string {
  return document?.title ?? name.slice(name.lastIndexOf('/') + 1)
}

function holdsAll(row: Row, words: string[]): boolean {
  const text = [row.name, titleOf(row), ...row.cells.map(textOfCell)].join('\n').toLowerCase()
  return words.every((word) => text.includes(word))
}

function keyOf(row: Row, column: number): string | number | null {
  const cell = row.cells[column - 1]
  return cell ? (cell.number ?? cell.value) : titleOf(row)
}

/** Cells without a value come last either way. */
function compare(a: string | number | null, b: string | number | null, { isDescending }: Order): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null)
  const rising = typeof a === 'number' && typeof b === 'number' ? a - b : COLLATOR.compare(String(a), String(b))
  return isDescending ? -rising : rising
}
