import type { ReactElement, ReactNode, Ref } from 'react'
import { cellsOf } from '@shared/document/cells'
import type { TextRange } from '@shared/document/snapshot'
import { overlaps, type SourceTable } from './source-rows'
import styles from './source-text.module.css'

const FIGURE = /^[-−+(]?\p{Sc}?[\d.,\s]*\d\s?[%)\p{Sc}]?$/u
const NO_VALUE = /^[-–—]?$/
const MOST_HEADER_LINES = 3
const MAX_MIN_WIDTH_CH = 22

interface TableViewProps {
  table: SourceTable
  marking: Marking
  /** A PDF's rows lack their empty cells, so nobody knows under which headings a short row's values belong. */
  lacksEmptyCells: boolean
}

export function TableView({ table, marking, lacksEmptyCells }: TableViewProps): ReactElement {
  const { text } = marking
  const header = table.header && cellsOf(table.header)
  const rows = table.rows.map((row) => ({ row, cells: cellsOf(row) }))
  const width = Math.max(header?.length ?? 0, ...rows.map(({ cells }) => cells.length))
  // A row of one cell is a note or a subheading, which needs the whole width.
  const fits = ({ length }: TextRange[]): boolean => length === width || (!lacksEmptyCells && length > 1)
  const aligned = rows.filter(({ cells }) => fits(cells))
  const columns = Array.from({ length: width }, (_, column) => {
    const values = aligned
      .map(({ cells }) => cells[column])
      .map((cell) => (cell ? text.slice(cell.start, cell.end) : ''))
    const longest = Math.max(0, ...values.map((value) => value.length))
    const label = header?.[column]
    const roomForLabel = label ? (label.end - label.start) / MOST_HEADER_LINES : 0
    return {
      holdsFigures: longest > 0 && values.every((value) => NO_VALUE.test(value) || FIGURE.test(value)),
      // Enough that a crowded table does not set its text a word to a line.
      minWidth: `${Math.min(MAX_MIN_WIDTH_CH, Math.max(longest / 2, roomForLabel))}ch`,
    }
  })

  function renderRow(Cell: 'th' | 'td', row: TextRange, cells: TextRange[]): ReactElement {
    const isRepeat = Cell === 'th' && table.isContinued
    const content = (range: TextRange | undefined): ReactElement | string | undefined =>
      range && (isRepeat ? text.slice(range.start, range.end) : <Marked range={range} marking={marking} />)
    return (
      <tr key={row.start}>
        {fits(cells) ? (
          columns.map(({ holdsFigures, minWidth }, column) => (
            <Cell key={column} dir="auto" data-figure={holdsFigures} style={{ minWidth }}>
              {content(cells[column])}
            </Cell>
          ))
        ) : (
          <Cell dir="auto" colSpan={width}>
            {content(row)}
          </Cell>
        )}
      </tr>
    )
  }

  return (
    <table className={styles.table}>
      {table.header && header && <thead>{renderRow('th', table.header, header)}</thead>}
      <tbody>{rows.map(({ row, cells }) => renderRow('td', row, cells))}</tbody>
    </table>
  )
}

interface Marking {
  text: string
  passage: TextRange
  /** Given the mark with which the passage begins. */
  firstMark: Ref<HTMLElement>
  /** What a search has found, and which of those the reader is at. */
  matches: TextRange[]
  match: TextRange | undefined
  matchMark: Ref<HTMLElement>
}

/** One range of the text, with its share of the passage marked. */
export function Marked({ range, marking }: { range: TextRange; marking: Marking }): ReactNode {
  const { text, passage, firstMark } = marking
  if (!overlaps(range, passage)) return withMatches(range, marking)
  const start = Math.max(range.start, passage.start)
  const end = Math.min(range.end, passage.end)
  // A passage may begin with empty cells.
  const isFirst = /^[\s|]*$/.test(text.slice(passage.start, start))
  return (
    <>
      {withMatches({ start: range.start, end: start }, marking)}
      <mark ref={isFirst ? firstMark : undefined}>{withMatches({ start, end }, marking)}</mark>
      {withMatches({ start: end, end: range.end }, marking)}
    </>
  )
}

function withMatches(range: TextRange, { text, matches, match, matchMark }: Marking): ReactNode[] {
  const pieces: ReactNode[] = []
  let done = range.start
  for (const found of matches.filter((one) => overlaps(one, range))) {
    const [start, end] = [Math.max(found.start, range.start), Math.min(found.end, range.end)]
    const isCurrent = found === match
    pieces.push(
      text.slice(done, start),
      <span
        key={start}
        ref={isCurrent && start === found.start ? matchMark : undefined}
        data-found={isCurrent ? 'current' : ''}
      >
        {text.slice(start, end)}
      </span>,
    )
    done = end
  }
  return [...pieces, text.slice(done, range.end)]
}
