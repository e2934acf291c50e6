import { BorderStyle, Table, TableCell, TableLayoutType, TableRow, WidthType } from 'docx'
import { plainTextOf, runsRightToLeft, words } from '../../prepare/text'
import type { Inline, Part } from '../../prepare/types'
import { paragraphOf } from './runs'
import { INK, LINE, rule } from './styles'

const NO_LINE = { style: BorderStyle.NONE }
/** About the width of a letter, in twentieths of a point. */
const LETTER = 115
const PADDING = 100
const LONGEST_WORD = 16
const LONGEST_CELL = 60

export function tableOf({ columns, rows }: Part & { type: 'table' }, width: number): Table {
  const header = columns.map(({ heading }) => [words(heading)])
  const columnWidths = fit(
    columns.map((_, index) => [header, ...rows].map((row) => plainTextOf(row[index]!))),
    width,
  )

  const rowOf = (cells: Inline[][], isHeader: boolean): TableRow =>
    new TableRow({
      tableHeader: isHeader || undefined,
      cantSplit: true,
      children: cells.map(
        (cell, index) =>
          new TableCell({
            width: { size: columnWidths[index]!, type: WidthType.DXA },
            borders: isHeader ? { bottom: rule(INK) } : undefined,
            children: [
              paragraphOf(cell, {
                style: isHeader ? 'TableHeading' : 'TableText',
                alignment: columns[index]!.isNumeric ? 'right' : undefined,
              }),
            ],
          }),
      ),
    })

  return new Table({
    layout: TableLayoutType.FIXED,
    width: { size: width, type: WidthType.DXA },
    columnWidths,
    visuallyRightToLeft: runsRightToLeft(plainTextOf(header.flat())) || undefined,
    margins: { top: 70, bottom: 70, left: PADDING, right: PADDING },
    borders: {
      top: NO_LINE,
      left: NO_LINE,
      right: NO_LINE,
      insideVertical: NO_LINE,
      insideHorizontal: rule(LINE),
      bottom: rule(LINE),
    },
    rows: [rowOf(header, true), ...rows.map((row) => rowOf(row, false))],
  })
}

/** Each column gets room for its longest word, and what is left goes by how much each has to say. */
function fit(columns: string[][], width: number): number[] {
  const longest = (texts: string[], limit: number): number =>
    Math.min(
      limit,
      texts.reduce((most, text) => Math.max(most, text.length), 1),
    )
  const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each)
  const least = columns.map(
    (cells) =>
      2 * PADDING +
      LETTER *
        longest(
          cells.flatMap((cell) => cell.split(' ')),
          LONGEST_WORD,
        ),
  )
  const spare = width - sum(least)
  const shares = spare < 0 ? least : columns.map((cells) => longest(cells, LONGEST_CELL))
  return least.map((own, index) => Math.floor(own + (spare * shares[index]!) / sum(shares)))
}
