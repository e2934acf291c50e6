import { BorderStyle, Table, TableCell, TableLayoutType, TableRow, WidthType } from 'docx'
import { plainTextOf, runsRightToLeft, words } from '../../prepare/text'
import type { Inline, Part } from '../../prepare/types'
import { paragraphOf } from './runs'
import { INK, LINE, rule } from './styles'

const NO_LINE = { style: BorderStyle.NONE }
const [FEWEST_LETTERS, MOST_LETTERS] = [8, 45]

export function tableOf({ columns, rows }: Part & { type: 'table' }, width: number): Table {
  const header = columns.map(({ heading }) => [words(heading)])
  // Word's own fitting squeezes short columns until their words break.
  const needs = columns.map((_, index) => {
    const longest = [header, ...rows].reduce((most, row) => Math.max(most, plainTextOf(row[index]!).length), 0)
    return FEWEST_LETTERS + Math.min(longest, MOST_LETTERS)
  })
  const total = needs.reduce((sum, need) => sum + need)
  const columnWidths = needs.map((need) => Math.floor((width * need) / total))

  const rowOf = (cells: Inline[][], isHeader: boolean): TableRow =>
    new TableRow({
      tableHeader: isHeader || undefined,
      cantSplit: true,
      children: cells.map(
        (cell, index) =>
          new TableCell({
            width: { size: columnWidths[index]!, type: WidthType.DXA },
            borders: isHeader ? { bottom: rule(INK) } : undefined,
            children: [paragraphOf(cell, { style: isHeader ? 'TableHeading' : 'TableText', alignment: columns[index]!.isNumeric ? 'right' : undefined })],
          }),
      ),
    })

  return new Table({
    layout: TableLayoutType.FIXED,
    width: { size: width, type: WidthType.DXA },
    columnWidths,
    visuallyRightToLeft: runsRightToLeft(plainTextOf(header.flat())) || undefined,
    margins: { top: 70, bottom: 70, left: 100, right: 100 },
    borders: { top: NO_LINE, left: NO_LINE, right: NO_LINE, insideVertical: NO_LINE, insideHorizontal: rule(LINE), bottom: rule(LINE) },
    rows: [rowOf(header, true), ...rows.map((row) => rowOf(row, false))],
  })
}
