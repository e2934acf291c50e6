import { z } from 'zod'
import { columnsOf, joinCells, rowsIn } from '@shared/document/cells'
import { textRangeSchema, type TableHead, type TextRange } from '@shared/document/snapshot'
import { countOf } from '@shared/format/words'
import { keyOfRange } from '@shared/report/editing'
import type { Citation, Query, QuotedTable } from '@shared/report/schema'

export const sourceRangeSchema = textRangeSchema.extend({ snapshotId: z.string() })
/** With `region` it is a picture of that `page`, and with `query` a computation. */
export type SourceRange = z.infer<typeof sourceRangeSchema> & Partial<Pick<Citation, 'page' | 'region' | 'query'>>

/** A place in a snapshot, never its words: those are read from the snapshot each time, so none can be invented. */
export interface Evidence extends SourceRange {
  /** What it bears on: a question of the brief, or the analyst's own remark. It is never shown as a quote. */
  topic: string
}

/** Evidence with its words looked up. */
export interface Excerpt extends Omit<Citation, 'number'> {
  topic: string
  /** The heading above it or, for table rows, the caption and the header row. */
  context: string | null
  table?: QuotedTable
  /** The sentences on either side. */
  before: string
  after: string
}

/** The place alone, without the words that a citation or a passage carries. */
export function rangeOf({ snapshotId, start, end, page, region, query }: SourceRange): SourceRange {
  return { snapshotId, start, end, ...(region && { page, region }), ...(query && { query }) }
}

export function describeQuery({ sql, columns, rows, rowCount, unit }: Query): string {
  const count = `${rows.length < rowCount ? `the first ${rows.length} of ` : ''}${countOf(rowCount, 'row')}`
  const lines = [columns, ...rows].map((row) => joinCells(row.map(String)))
  return [`Code ran: ${sql}`, `It gave ${count}${unit ? `, from a table ${unit}` : ''}:`, ...lines].join('\n')
}

/** The words of `range`, from a stretch of the same snapshot that holds it. */
export function sliceOf(stretch: { start: number; text: string }, range: TextRange): string {
  return stretch.text.slice(range.start - stretch.start, range.end - stretch.start)
}

export function quotedTableOf(
  passage: Parameters<typeof rowsIn>[0] & { table: TableHead | null },
  range: TextRange,
): QuotedTable | undefined {
  const { table } = passage
  if (!table) return undefined
  const above = rowsIn(passage, { start: passage.start, end: range.start })
  const section = above.findLast((row) => row.slice(1).every((cell) => cell === ''))?.[0]
  return {
    caption: table.caption,
    unit: table.unit,
    columns: columnsOf(table),
    ...(section && { section }),
    rows: rowsIn(passage, range),
  }
}

export function overlaps(a: SourceRange, b: SourceRange): boolean {
  if (a.region ?? a.query ?? b.region ?? b.query) return keyOfRange(a) === keyOfRange(b)
  return a.snapshotId === b.snapshotId && a.start < b.end && b.start < a.end
}

/** Overlapping ranges become one, in the place and under the topic of the first. */
export function mergeEvidence(evidence: Evidence[]): Evidence[] {
  return evidence.reduce<Evidence[]>((merged, next) => {
    const touched = merged.filter((earlier) => overlaps(earlier, next))
    const [first] = touched
    if (!first) return [...merged, next]
    const start = Math.min(next.start, ...touched.map((range) => range.start))
    const end = Math.max(next.end, ...touched.map((range) => range.end))
    return merged.flatMap((earlier) =>
      earlier === first ? { ...first, start, end } : touched.includes(earlier) ? [] : earlier,
    )
  }, [])
}

/** What the writer calls the excerpt at `index`. */
export function aliasOf(index: number): string {
  return `E${index + 1}`
}

/** All that a reader sees on opening the citation, and so all that may support a claim. */
export function settingOf({ title, published, context, before, quote, after, query }: Excerpt): string {
  return [title, published, context, before, quote, after, query && describeQuery(query)].filter(Boolean).join('\n')
}

export function citationOf(excerpt: Excerpt, number: number): Citation {
  const { topic: _topic, context: _context, table: _table, before: _before, after: _after, ...citation } = excerpt
  return { ...citation, number }
}
