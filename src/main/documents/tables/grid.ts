import { rowBlock, type DraftBlock } from '../reader'

const TALLEST_HEADER = 5
/** Statements set these in columns of their own, so that the digits line up. */
export const OPENING_SIGN = /^(?:\p{Lu}{0,2}\p{Sc} ?\(?|\()$/u
export const CLOSING_SIGN = /^(?:\) ?%?|% ?\)?)$/

type Cells = (string | null)[]

/** A number that is not a year, which could name a column. */
export function isFigure(cell: string | null | undefined): boolean {
  return !!cell && /^[-−+\d.,'%\s()\p{Sc}]+$/u.test(cell) && /\d/.test(cell) && !/^(?:19|20)\d\d$/.test(cell)
}

/** Gives the rows of one table, in any format, the same form: one value a cell, under a header of whole tiers. */
export function normaliseRows(rows: readonly DraftBlock[]): DraftBlock[] {
  const given = rows.map(({ cells, text }) => cells ?? [text])
  // A spreadsheet's columns have letters that the user knows them by.
  const grid = withSignsJoined(given, rows[0]?.row === undefined)
  const declared = rows.findIndex(({ kind }) => kind === 'row')
  const height = declared < 0 ? rows.length : heightOfHeader(grid, declared)
  const header = grid.slice(0, height).map(spread)
  const tiers = header.map((tier, index) => overGroups(tier, header[index + 1] ?? []))
  return rows.map((row, index) => {
    const cells = tiers[index] ?? grid[index] ?? []
    return cells === row.cells ? row : { ...row, ...rowBlock(cells, index < height) }
  })
}

function withSignsJoined(grid: Cells[], dropsSpacers: boolean): Cells[] {
  const width = grid.reduce((widest, cells) => Math.max(widest, cells.length), 0)
  /** The first column of each that is kept. */
  const starts = [0]
  for (let column = 1; column < width; column++) {
    const from = starts.at(-1) ?? 0
    let [hasSign, clashes, isEmpty] = [false, false, true]
    for (const cells of grid) {
      const cell = cells[column]
      if (!cell) continue
      const before = cells.slice(from, column).join('')
      const isSign = before !== '' && (OPENING_SIGN.test(before) ? /\d|^[-–—]$/.test(cell) : CLOSING_SIGN.test(cell))
      hasSign ||= isSign
      isEmpty = false
      if ((clashes = before !== '' && !isSign && before !== cell)) break
    }
    if (isEmpty ? !dropsSpacers : clashes || !hasSign) starts.push(column)
  }
  if (starts.length === width) return grid
  return grid.map((cells) =>
    starts.map((from, index) => {
      const text = [...new Set(cells.slice(from, starts[index + 1]))].join('')
      return text === '' && cells[from] === null ? null : text
    }),
  )
}

/** Few formats say which rows are the header, and fewer that it has a second tier. */
function heightOfHeader(grid: readonly Cells[], declared: number): number {
  const data = grid.slice(0, declared + 2 * TALLEST_HEADER).find((cells) => cells.slice(1).some(isFigure)) ?? []
  let height = declared
  for (; height < Math.min(TALLEST_HEADER, grid.length - 1); height++) {
    const [above, cells = []] = [grid[height - 1], grid[height]]
    const labels = cells.flatMap((cell, column) => (column > 0 && cell ? [column] : []))
    if (labels.length === 0 || cells.some(isFigure)) break
    const dividesGroup = labels.some((column) => above?.[column] === null)
    const headsFigures = labels.every((column) => isFigure(data[column]) || cells[column + 1] === null)
    if (!dividesGroup && !(headsFigures && (!above || !cells[0]))) break
  }
  return height
}

function spread(tier: Cells): string[] {
  let label = ''
  return tier.map((cell) => (label = cell ?? label))
}

/** Labels that recur, as quarters do under each year, show the groups where no merged cell does. */
function overGroups(tier: string[], below: readonly string[]): string[] {
  const size = below.indexOf(below[1] ?? '', 2) - 1
  if (size < 2 || (below.length - 1) % size !== 0 || below.some((label, at) => at > size && label !== below[at - size]))
    return tier
  const groups = Array.from({ length: (below.length - 1) / size }, (_, index) => [
    ...new Set(tier.slice(1 + index * size, 1 + (index + 1) * size).filter(Boolean)),
  ])
  if (groups.some((labels) => labels.length !== 1)) return tier
  return [tier[0] ?? '', ...groups.flatMap(([label = '']) => Array<string>(size).fill(label))]
}
