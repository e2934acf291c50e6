import type { Snapshot, TextBlock, TextRange } from '@shared/document/snapshot'

/** A longer table is set in parts, each under the header, so that only what is in sight is drawn. */
const MAX_TABLE_ROWS = 40

export interface SourceTable {
  header: TextBlock | null
  /** The header belongs to an earlier part. */
  isContinued: boolean
  rows: TextBlock[]
}

export interface SourceRow extends TextBlock {
  /** The page that begins with this row. */
  opensPage: number | null
  highlighted: boolean
  table: SourceTable | null
}

/**
 * A row of the list for each table and each other block, except that the blocks of prose which the passage touches
 * become one row. So its highlight is a single element, with the whitespace between its blocks.
 */
export function rowsOf({ blocks, pages }: Pick<Snapshot, 'blocks' | 'pages'>, passage: TextRange): SourceRow[] {
  const rows: SourceRow[] = []
  let nextPage = 0
  for (const block of blocks) {
    let opensPage: number | null = null
    for (let page = pages[nextPage]; page && page.start <= block.start; page = pages[++nextPage]) opensPage = page.page
    const row: SourceRow = { ...block, opensPage, highlighted: overlaps(block, passage), table: null }
    const previous = rows.at(-1)

    if (block.kind === 'header-row') {
      rows.push({ ...row, table: { header: block, isContinued: false, rows: [] } })
    } else if (block.kind === 'row') {
      const above = opensPage === null ? previous?.table : null
      if (previous && above && above.rows.length < MAX_TABLE_ROWS) {
        above.rows.push(block)
        previous.end = block.end
        previous.highlighted ||= row.highlighted
      } else {
        rows.push({ ...row, table: { header: above?.header ?? null, isContinued: Boolean(above), rows: [block] } })
      }
    } else if (row.highlighted && previous?.highlighted && previous.table === null && opensPage === null) {
      previous.end = block.end
      // Otherwise a passage that begins with a heading would all be set as one.
      previous.kind = block.kind
    } else {
      rows.push(row)
    }
  }
  return rows
}

export function overlaps(one: TextRange, other: TextRange): boolean {
  return Math.max(one.start, other.start) < Math.min(one.end, other.end)
}

export function pageWordOf(format: string): string {
  return format === 'pptx' || format === 'odp' ? 'Slide' : 'Page'
}
