import { columnsOf, numberIn, rowsIn } from '@shared/document/cells'
import type { StoredPassage } from '../../store/library/passages'
import { sliceOf, type Excerpt, type SourceRange } from '../../text/evidence'
import { isYear } from '../../text/figures/figure'
import { yearsIn } from '../../text/figures/in-sentence'
import { stemsOf, termsOf } from '../../text/terms'
import { gives, sumOf, type Working } from './derive'
import { statedBy } from './facts'
import { inMonthsOf, isOutnamed, TOTAL, yearsSpanned } from './naming'
import { asksFor, subjectOf, type ReadClaim } from './wording'

/** The sum of a column over the rows that a claim speaks of. */
export interface Total {
  working: Working
  /** Neighbours within a passage are one range. */
  rows: SourceRange[]
  /** It is one of the claim's figures. */
  isClaimed: boolean
}

interface Row extends SourceRange {
  cells: string[]
  passage: StoredPassage
}

/** A source's tables, each as the passages that it was cut into. */
export function tablesAmong(passages: StoredPassage[]): StoredPassage[][] {
  const tables: StoredPassage[][] = []
  for (const [index, passage] of passages.entries()) {
    const before = passages[index - 1]
    if (!passage.table) continue
    if (before?.table && before.context === passage.context) tables.at(-1)?.push(passage)
    else tables.push([passage])
  }
  return tables
}

/**
 * Adds up each column that the claim names, since a total stands in no row and search cannot find it. Where the claim
 * does not speak of a total, only a sum that it states is returned.
 */
export function totalsIn(table: StoredPassage[], claim: ReadClaim, lookUp: (range: SourceRange) => Excerpt[]): Total[] {
  const [first] = table
  if (!first?.table) return []
  const labels = columnsOf(first.table)
  const isNamed = (label: string): boolean =>
    subjectOf(label).some((stem) => claim.stems.has(stem)) && !isOutnamed(label, labels, claim)
  const columns = labels.flatMap((label, index) => (index > 0 && isNamed(label) ? index : []))
  const [excerpt] = columns.length > 0 ? lookUp(first) : []
  const head = excerpt?.table
  if (!head) return []
  const rows = rowsMeant(table.flatMap(rowsOf), claim)
  return columns.flatMap((column) => {
    const summed = rows.filter(({ cells }) => numberIn(cells[column] ?? '') !== null)
    const values = summed.map(({ cells }) => cells.map((cell, at) => (at === 0 || at === column ? cell : '')))
    const quote = summed.map((row) => sliceOf(row.passage, row)).join('\n')
    const { facts } = statedBy([{ ...excerpt, quote, table: { ...head, rows: values } }])
    const [working] = sumOf(facts.filter(({ cell, percent }) => cell && !percent))
    if (!working) return []
    const isClaimed = claim.amounts.some((figure) => !figure.quantity.percent && gives(working, figure))
    return isClaimed || asksFor('sum', claim) ? { working, rows: joined(summed), isClaimed } : []
  })
}

function rowsOf(passage: StoredPassage): Row[] {
  const { snapshotId, sentences } = passage
  const cells = rowsIn(passage, passage)
  return sentences.map(({ start, end }, index) => ({ snapshotId, start, end, passage, cells: cells[index] ?? [] }))
}

/** Each year, month or value of a column that the claim names narrows the rows. With none, all of them count. */
function rowsMeant(all: Row[], claim: ReadClaim): Row[] {
  const [periods, { stems }] = [yearsSpanned(claim), claim]
  const yearColumn = Math.max(0, all[0]?.cells.findIndex(isYear) ?? 0)
  let rows = all.filter(({ cells }) => {
    const years = periods.length > 0 ? yearsIn(cells[yearColumn] ?? '') : []
    return !TOTAL.test(cells[0] ?? '') && (years.length === 0 || years.some((year) => periods.includes(year)))
  })
  const isNamed = (cell: string): boolean =>
    /\p{L}/u.test(cell) && stemsOf(cell).every((stem) => stems.has(stem)) && termsOf(cell).length > 0
  for (const column of all[0]?.cells.keys() ?? []) {
    const cellOf = ({ cells }: Row): string => cells[column] ?? ''
    const inMonths = inMonthsOf(claim, rows, cellOf)
    const named = inMonths.length < rows.length ? inMonths : rows.filter((row) => isNamed(cellOf(row)))
    if (named.length > 0) rows = named
  }
  return rows
}

function joined(rows: Row[]): SourceRange[] {
  const ranges: SourceRange[] = []
  for (const [index, { snapshotId, start, end, passage }] of rows.entries()) {
    const [last, before] = [ranges.at(-1), rows[index - 1]]
    const follows =
      before?.passage === passage && passage.sentences.every((row) => row.end <= before.end || row.end >= end)
    if (last && follows) last.end = end
    else ranges.push({ snapshotId, start, end })
  }
  return ranges
}
