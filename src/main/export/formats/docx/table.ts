import { BorderStyle, Table, TableCell, TableLayoutType, TableRow, WidthType } from 'docx'
import { plainTextOf, runsRightToLeft, words } from '../../prepare/text'
import type { Inline, Part } from '../../prepare/types'
import { paragraphOf } from './runs'
import { INK, LINE, rule, TABLE_TYPE_SIZE } from './styles'

const NO_LINE = { style: BorderStyle.NONE }
const PADDING = 100

export function tableOf({ columns, rows, scale }: Part & { type: 'table' }, width: number): Table {
  const header = columns.map(({ heading }) => [words(heading)])
  const columnWidths = columns.map(({ share }) => Math.floor(share * width))
  const size = scale < 1 ? Math.floor(TABLE_TYPE_SIZE * scale) : undefined
  const padding = Math.round(PADDING * scale)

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
              paragraphOf(
                cell,
                {
                  style: isHeader ? 'TableHeading' : 'TableText',
                  alignment: columns[index]!.isNumeric ? 'right' : undefined,
                },
                { size },
              ),
            ],
          }),
      ),
    })

  return new Table({
    layout: TableLayoutType.FIXED,
    width: { size: width, type: WidthType.DXA },
    columnWidths,
    visuallyRightToLeft: runsRightToLeft(plainTextOf(header.flat())) || undefined,
    margins: { top: 70, bottom: 70, left: padding, right: padding },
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
