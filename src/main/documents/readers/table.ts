import type { Meter } from '../limits'
import { joinCells, type DraftBlock } from '../reader'
import { isFigure, isFilled } from './rows'

/** A cell with more than this is a column of the page, not a value. */
const LONGEST_CELL = 2000

/** A table in a document or on a slide, given each cell's own blocks. One that only lays out the page reads as prose. */
export function tableBlocks(grid: readonly DraftBlock[][][], count: Meter): DraftBlock[] {
  const rows = grid
    .map((cells) =>
      cells.map((blocks) => {
        const text = blocks.map((block) => block.text).join(' ')
        count(text.length + 1)
        return text
      }),
    )
    .filter((cells) => cells.some(isFilled))
  const header = rows.findIndex((cells) => cells.slice(1).some(isFilled))
  const holdsTable = grid.flat(2).some(({ kind }) => kind === 'row')
  if (header < 0 || holdsTable || rows.flat().some((text) => text.length > LONGEST_CELL)) {
    return [...new Set(grid.flat())].flat()
  }
  return rows.map((cells, index) => {
    if (index < header) return { kind: 'paragraph', text: cells.join(' ') }
    const isHeader = index === header && rows.length > index + 1 && !cells.slice(1).filter(isFilled).every(isFigure)
    return { kind: isHeader ? 'header-row' : 'row', text: joinCells(cells) }
  })
}
