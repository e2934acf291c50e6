import type { Snapshot, TextBlock, TextRange } from '@shared/snapshot'

export const CELL_SEPARATOR = ' | '

export interface SourceRow extends TextBlock {
  /** The page that begins with this row. */
  opensPage: number | null
  highlighted: boolean
}

/**
 * A row for each block, except that the blocks which the passage touches become one row. So the highlight
 * is a single element that holds exactly the quote, with the whitespace between its blocks.
 */
export function rowsOf({ blocks, pages }: Pick<Snapshot, 'blocks' | 'pages'>, passage: TextRange): SourceRow[] {
  const rows: SourceRow[] = []
  let nextPage = 0
  for (const block of blocks) {
    const highlighted = block.start < passage.end && block.end > passage.start
    const previous = rows.at(-1)
    if (highlighted && previous?.highlighted) {
      previous.end = Math.max(block.end, passage.end)
      // Otherwise a passage that begins with a heading would all be set as one.
      previous.kind = block.kind
      continue
    }

    let opensPage: number | null = null
    for (let page = pages[nextPage]; page && page.start <= block.start; page = pages[++nextPage]) opensPage = page.page
    const start = highlighted ? Math.min(block.start, passage.start) : block.start
    const end = highlighted ? Math.max(block.end, passage.end) : block.end
    rows.push({ kind: block.kind, start, end, opensPage, highlighted })
  }
  return rows
}
