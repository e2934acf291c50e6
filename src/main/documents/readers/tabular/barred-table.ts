import { splitBefore } from '@shared/lists'
import { yearsIn } from '../../../text/figures/in-sentence'
import { cleanLine } from '../../clean-text'
import { rowBlock, type DraftBlock } from '../../reader'
import { CLOSING_SIGN, isFigure, OPENING_SIGN } from '../../tables/grid'
import { unitIn } from '../../tables/unit'
import { usualWidth } from './rows'

const RULE = /^[|+:\s=-]*-{3}[|+:\s=-]*$|^\|(?: ?:?-+:? ?\|)+$/

/** The first run of lines whose cells stand between bars, as in Markdown but with no need of a rule under the header. */
export function findBarredTable(lines: readonly string[]): { start: number; end: number; blocks: DraftBlock[] } | null {
  const isRow = (line: string = ''): boolean =>
    /^\|.*\|$|\S \| \S/.test(line) || (RULE.test(line) && line.includes('|'))
  const start = lines.findIndex((line, index) => isRow(line) && isRow(lines[index + 1]))
  if (start < 0) return null
  let end = start
  while (isRow(lines[end])) end++
  const rows = lines
    .slice(start, end)
    .filter((line, index) => !(RULE.test(line) && (index === 1 || line.includes('---'))))
    .map((line) =>
      line
        .replace(/^\||\|$/g, '')
        .split('|')
        .map(cleanLine),
    )
    .filter((cells) => cells.some(Boolean))
  const isGrid = new Set(rows.map(({ length }) => length).filter((length) => length > 1)).size <= 1
  const blocks = isGrid
    ? rows.map((cells, index) => rowBlock(cells, index === 0 && !cells.slice(1).some(isValue)))
    : raggedRows(rows)
  return { start, end, blocks: blocks.map((block, index) => ({ ...block, opensTable: index === 0 })) }
}

function isValue(cell: string): boolean {
  return isFigure(cell) || /^\p{Sc}? ?[-–—]+ ?%?$/u.test(cell)
}

/**
 * A table copied out of a page has lost its merged cells, so its rows differ in length, and only their order and number
 * tell which value is under which label.
 */
function raggedRows(given: readonly string[][]): DraftBlock[] {
  const rows = given.map(withoutSpacers)
  const isHeader = (cells: string[]): boolean =>
    !cells.some(isValue) && (cells.length > 1 || yearsIn(cells.join()).length > 0)
  let width = 0
  return rows.map((cells, index) => {
    const ahead = rows.slice(index, index + 12).filter((row) => row.some(isValue))
    const next = rows.slice(index).findIndex((row) => row.some(isValue))
    const isOverFigures = next > 0 && rows.slice(index, index + next).some((row) => row.length > 1)
    if (isHeader(cells) || width === 0) width = usualWidth(ahead.slice(0, 6).map(({ length }) => length))
    const values = width - 1
    if (!cells.some(isValue) && isOverFigures && values > 0 && (isHeader(cells) || index < 3)) {
      // A label that is left over stands in the corner.
      const hasCorner =
        cells.length === width ||
        (cells.length > 1 && values % cells.length !== 0 && yearsIn(cells[0] ?? '').length === 0) ||
        (cells.length === 1 && unitIn(cells[0] ?? '') !== null)
      const labels = hasCorner ? cells.slice(1) : cells
      const span = values / labels.length
      if (!Number.isInteger(span)) return rowBlock([cells.join(' ')], true)
      return rowBlock(
        [hasCorner ? (cells[0] ?? '') : '', ...labels.flatMap((label) => Array<string>(span).fill(label))],
        true,
      )
    }
    if (cells.length === values && cells.every(isValue)) return rowBlock(['', ...cells])
    // With values missing, nobody knows the columns of the rest.
    return rowBlock(cells.length === width || values < 1 ? cells : [cells.join(' ')])
  })
}

function withoutSpacers(cells: readonly string[]): string[] {
  return splitBefore(cells.filter(Boolean), (cell, parts) => {
    const before = parts.join('')
    return !OPENING_SIGN.test(before) && !(CLOSING_SIGN.test(cell) && isValue(before))
  }).map((parts) => parts.join(''))
}
