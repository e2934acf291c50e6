import { lettersFor } from '@shared/format/words'
import type { Citation, QuotedTable } from '@shared/report/schema'
import { roundedRowsOf } from '../../text/query-result'
import { quotedTableOf } from './tables'
import { isolated, oneLine } from './text'
import type { TablePart } from './types'

export interface CitedTable {
  /** Shared by all the citations of one table. */
  part: TablePart
  /** Stands in for the quote: "“Sales” in Table B". */
  pointer: string
}

/** By the citation's number. The cited rows of one table are set together, so that its header is given once. */
export function citedTablesOf(citations: Citation[], quoted: Record<number, QuotedTable>): Map<number, CitedTable> {
  const cited = citations.flatMap((citation) => {
    const table = resultOf(citation) ?? quoted[citation.number]
    return table ? { citation, table } : []
  })
  const groups = Map.groupBy(cited, ({ citation: { snapshotId, page }, table: { caption, unit, columns } }) =>
    JSON.stringify([snapshotId, page, caption, unit, columns]),
  )
  return new Map(
    [...groups.values()].flatMap((group, index) => {
      const name = `Table ${lettersFor(index).toUpperCase()}`
      const tables = group.toSorted((a, b) => a.citation.start - b.citation.start).map(({ table }) => table)
      const rows = tables.flatMap(({ section, rows: own }, at) =>
        section && section !== tables[at - 1]?.section ? [[section], ...own] : own,
      )
      const whole = quotedTableOf({ ...tables[0]!, section: undefined, rows })
      const part = { ...whole, caption: [name, whole.caption].filter(Boolean).join('. ') }
      return group.map(({ citation, table }) => {
        const label = !citation.query && table.rows.length === 1 && table.rows[0]?.find(Boolean)
        const pointer = label ? `“${isolated(oneLine(label))}” in ${name}` : `see ${name}`
        return [citation.number, { part, pointer }] as const
      })
    }),
  )
}

function resultOf({ query }: Citation): QuotedTable | undefined {
  if (!query) return undefined
  const { sql, columns, rows, rowCount, unit } = query
  const caption = rows.length < rowCount ? `The first ${rows.length} rows of ${sql}` : sql
  return { caption, unit, columns, rows: roundedRowsOf(query) }
}
