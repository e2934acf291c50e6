import type { Meter } from '../../limits'
import { rowBlock, type DraftBlock } from '../../reader'
import { runsAcross } from '../../structure/spans'
import { isFigure } from '../../tables/grid'
import { isFilled } from './rows'

/** A cell with more than this is a column of the page, not a value. */
const LONGEST_CELL = 2000

/** Null stands for a cell that the one to its left spans. */
export type CellBlocks = DraftBlock[] | null

/** A table in a document or on a slide, given each cell's own blocks. One that only lays out the page reads as prose. */
export function tableBlocks(grid: readonly CellBlocks[][], count: Meter): DraftBlock[] {
  const filled = grid.filter((cells) => cells.some((blocks) => blocks?.some(({ text }) => isFilled(text))))
  const rows = filled.map((cells) =>
    cells.map((blocks) => {
      const text = blocks && blocks.map((block) => block.text).join(' ')
      count((text?.length ?? 0) + 1)
      return text
    }),
  )
  const header = rows.findIndex((cells) => cells.slice(1).some(isFilled))
  const holdsTable = grid.flat(2).some((block) => block?.kind === 'row')
  if (header < 0 || holdsTable || rows.flat().some((text) => text && text.length > LONGEST_CELL)) {
    return [...new Set(grid.flat())].flatMap((blocks) => blocks ?? [])
  }
  return rows.map((cells, index) => {
    const runs = runsAcross(filled[index]?.flatMap((blocks) => blocks ?? []) ?? [])
    if (index < header) return { kind: 'paragraph', text: cells.join(' '), runs }
    const isHeader = index === header && rows.length > index + 1 && !cells.slice(1).filter(isFilled).every(isFigure)
    return { ...rowBlock(cells, isHeader), runs, opensTable: index === header }
  })
}
