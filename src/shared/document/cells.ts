import type { SentenceRange, Snapshot, Table, TableHead, TextBlock, TextRange } from './snapshot'

/** Stands for the length of a cell that the one to its left spans. */
export const SPANNED = -1

interface Cell extends TextRange {
  /** Counts from 0. */
  column: number
  /** How many columns it covers. */
  span: number
}

/** A row as it stands in a document's text. Empty cells keep their place, so that a value stays under its header. */
export function joinCells(cells: readonly string[]): string {
  const filled = cells.slice(0, cells.findLastIndex((cell) => cell !== '') + 1)
  return filled
    .map((cell, column) => (column === 0 ? cell : cell === '' ? ' |' : ` | ${cell}`))
    .join('')
    .trimStart()
}

/** Where the cells of a row lie in the text that `joinCells` made of them. */
export function cellsOf({ start, end, cells: lengths, column = 0 }: SentenceRange): Cell[] {
  const cells: Cell[] = []
  let position = start
  for (const [index, length] of (lengths ?? [end - start]).entries()) {
    if (index > 0) position += (position > start ? 2 : 1) + (length > 0 ? 1 : 0)
    const last = cells.at(-1)
    const from = Math.min(position, end)
    if (length === SPANNED && last) last.span++
    else cells.push({ start: from, end: from + Math.max(0, length), column: column + index, span: 1 })
    position += Math.max(0, length)
  }
  return cells
}

/** Each column's full label, such as "2022 › Commercial Airplanes". */
export function columnsOf({ header, unit }: Pick<TableHead, 'header' | 'unit'>): string[] {
  return Array.from({ length: header[0]?.length ?? 0 }, (_, column) => {
    const labels = header.map((tier) => tier[column] ?? '').filter((label) => label !== '' && label !== `(${unit})`)
    return [...new Set(labels)].join(' › ')
  })
}

/** The rows of a passage that `range` takes in, with each value at its column's index. */
export function rowsIn(
  passage: { start: number; text: string; sentences: SentenceRange[] },
  range: TextRange,
): string[][] {
  return passage.sentences
    .filter(({ start, end }) => start < range.end && end > range.start)
    .map((row) => {
      const texts = Array<string>(row.column ?? 0).fill('')
      for (const { start, end, span } of cellsOf(row)) {
        const [from, to] = [Math.max(start, range.start), Math.min(end, range.end)]
        texts.push(
          from < to ? passage.text.slice(from - passage.start, to - passage.start) : '',
          ...Array<string>(span - 1).fill(''),
        )
      }
      return texts
    })
}

export function rowsOf({ blocks }: Pick<Snapshot, 'blocks'>, table: TextRange): TextBlock[] {
  return blocks.filter(({ kind, start, end }) => kind === 'row' && start >= table.start && end <= table.end)
}

/** The header's tiers and then the rows, all of one width, with a spanning cell repeated. */
export function gridOf(snapshot: Pick<Snapshot, 'blocks' | 'text'>, table: Table): string[][] {
  const body = rowsOf(snapshot, table).map((row) =>
    cellsOf(row).flatMap(({ start, end, span }) => Array<string>(span).fill(snapshot.text.slice(start, end))),
  )
  const rows = [...table.header, ...body]
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0)
  return rows.map((row) => [...row, ...Array<string>(width - row.length).fill('')])
}

const NUMBER = /^[-−–+]?(\(?)[-−–]?(\d{1,3}(?:,\d{3})+|\d*)(\.\d+)?%?(\)?)%?$/

/** The number in a cell that holds nothing else, without its table's scale. Accounts write −1,234 as (1,234). */
export function numberIn(cell: string): number | null {
  const bare = cell.replace(/\p{Lu}{0,2}\p{Sc}|(?<!\d) | (?!\d)/gu, '')
  const [, opening = '', whole = '', fraction = '', closing = ''] = NUMBER.exec(bare) ?? []
  if (whole + fraction === '' || opening.length !== closing.length) return null
  const size = Number(whole.replaceAll(',', '') + fraction)
  return size !== 0 && /[-−–(]/.test(bare) ? -size : size
}
