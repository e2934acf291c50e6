import type { Cell, Line } from './lines'

/** How far across the page a table's column reaches. */
export type Column = Pick<Cell, 'left' | 'right'>

/** The columns of a table, from its fullest rows and from any cell that stands clear of those. */
export function columnsOf(lines: readonly Line[]): Column[] {
  const byCount = [...Map.groupBy(lines, ({ parts }) => parts.length)].sort(([a], [b]) => b - a)
  // A count seen only once may be a justified cell that fell apart.
  const fullest = (byCount.find(([count, rows]) => count > 1 && rows.length > 1) ?? byCount[0])?.[1] ?? []
  const columns: Column[] = []
  for (const { parts } of [...fullest, ...lines]) {
    for (const { left, right } of parts) {
      const [column, ...others] = columns.filter((other) => overlapOf(other, { left, right }) > 0)
      const holdsAnother = column && parts.filter((part) => overlapOf(column, part) > 0).length > 1
      if (!column) columns.push({ left, right })
      else if (others.length === 0 && !holdsAnother) Object.assign(column, around(column, { left, right }))
    }
  }
  return withoutDoubles(
    columns.sort((a, b) => a.left - b.left),
    lines,
  )
}

/** A label set left over figures set right looks like two columns, which no line fills both of. */
function withoutDoubles(columns: readonly Column[], lines: readonly Line[]): Column[] {
  const fills = (column: Column, { parts }: Line): boolean => parts.some((part) => overlapOf(column, part) > 0)
  const kept: Column[] = []
  for (const column of columns) {
    const last = kept.at(-1)
    if (!last || lines.some((line) => fills(last, line) && fills(column, line))) kept.push(column)
    else kept.splice(-1, 1, around(last, column))
  }
  return kept
}

/** The indices of the columns that a cell lies over, or else of the nearest. */
function placesOf(cell: Cell, columns: readonly Column[]): number[] {
  const overlaps = columns.map((column) => overlapOf(column, cell))
  const covered = overlaps.flatMap((overlap, index) => (overlap > 0 ? [index] : []))
  return covered.length > 0 ? covered : [overlaps.indexOf(Math.max(...overlaps))]
}

/** The pieces of text in each column. A cell that spans several is in the first. */
export function slotsOf({ parts }: Line, columns: readonly Column[]): string[][] {
  const slots = columns.map((): string[] => [])
  for (const part of parts) slots[placesOf(part, columns)[0] ?? 0]?.push(part.text)
  return slots
}

/** Each column's label, as its lines from the top down. A label over a group of columns is given to each of them. */
export function labelsOf(header: readonly Line[], columns: readonly Column[]): string[][] {
  const labels = columns.map((): string[] => [])
  for (const { parts } of header.toReversed()) {
    const below = labels.map((lines) => lines.join(' '))
    const groups = parts.map((part) => placesOf(part, columns))
    // A centred label is narrower than its group, which shows only where the labels below recur in other groups.
    const isFree = (index: number, group: readonly number[]): boolean =>
      !!below[index] &&
      below.filter((label) => label === below[index]).length > 1 &&
      !group.some((member) => below[member] === below[index]) &&
      !groups.some((other) => other.includes(index))
    for (let grew = true; grew;) {
      grew = false
      for (const group of groups) {
        const sides = [Math.min(...group) - 1, Math.max(...group) + 1]
        if (!sides.every((index) => isFree(index, group))) continue
        group.push(...sides)
        grew = true
      }
    }
    const placed = columns.map((_, index) => parts.filter((_part, at) => groups[at]?.includes(index)))
    placed.forEach((cells, index) => labels[index]?.unshift(...cells.map(({ text }) => text)))
  }
  return labels
}

/** Negative where they are apart. */
function overlapOf(a: Column, b: Column): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left)
}

function around(a: Column, b: Column): Column {
  return { left: Math.min(a.left, b.left), right: Math.max(a.right, b.right) }
}
