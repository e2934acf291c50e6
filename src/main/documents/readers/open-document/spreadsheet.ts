import type { HiddenContent } from '../../hidden'
import type { Meter } from '../../limits'
import { joinRuns } from '../../structure/spans'
import { createSheet, hideColumns, type Sheet } from '../tabular/sheet'
import { childAt, childrenOf, countOf, parseXml, type XmlElement } from '../zip/xml'
import { runsOf, stylesOf } from './runs'

export function sheetsOf(content: Uint8Array, hidden: HiddenContent, count: Meter): Sheet[] {
  const sheets: Sheet[] = []
  let styles = stylesOf([])
  let sheet = createSheet('', count)
  let columnsListed = 0
  let row = 1

  /** A cell's paragraphs are its value as it is displayed. */
  function valueOf(cell: XmlElement): string {
    const lines = childrenOf(cell, 'p').map((paragraph) => joinRuns(runsOf(paragraph, styles, hidden, [])))
    const { attributes } = cell
    const stored = attributes['string-value'] ?? attributes['date-value'] ?? attributes['boolean-value']
    return (lines.length > 0 ? lines.join(' ') : (stored ?? attributes.value ?? '')).trim()
  }

  function readRow(element: XmlElement): void {
    const rows = countOf(element.attributes['number-rows-repeated'])
    let column = 0
    for (const cell of childrenOf(element)) {
      const columns = countOf(cell.attributes['number-columns-repeated'])
      const text = cell.name === 'table-cell' ? valueOf(cell) : ''
      // Sheets end in a million repeated empty rows, which cost nothing here.
      if (text !== '') {
        count(rows * columns - 1)
        for (let index = 0; index < rows * columns; index++) {
          sheet.write({ row: row + Math.floor(index / columns), column: column + (index % columns) }, text)
        }
        const down = countOf(cell.attributes['number-rows-spanned']) - 1
        const across = countOf(cell.attributes['number-columns-spanned']) - 1
        if (down + across > 0)
          sheet.merges.push([
            { row, column },
            { row: row + down, column: column + across },
          ])
      }
      column += columns
    }
    if (isCollapsed(element)) {
      // The empty rows that end a sheet may be hidden too.
      const reach = sheet.rows.has(row) ? rows : Math.min(rows, 1)
      for (let index = 0; index < reach; index++) sheet.hidden.rows.add(row + index)
    }
    row += rows
  }

  function readColumn(element: XmlElement): void {
    const columns = countOf(element.attributes['number-columns-repeated'])
    if (isCollapsed(element)) hideColumns(sheet, columnsListed, columnsListed + columns - 1, count)
    columnsListed += columns
  }

  function closeSheet(table: XmlElement): void {
    const settings = styles.lineOf(table.attributes['style-name']).map((style) => childAt(style, 'table-properties'))
    sheet.hidden.isWhole = [table, ...settings].some((element) => element?.attributes.display === 'false')
    sheets.push({ ...sheet, name: table.attributes.name ?? '' })
    sheet = createSheet('', count)
    columnsListed = 0
    row = 1
  }

  const readStyles = (element: XmlElement): void => void (styles = stylesOf([element]))
  parseXml(
    content,
    new Map(
      Object.entries({
        'automatic-styles': readStyles,
        'table-column': readColumn,
        'table-row': readRow,
        table: closeSheet,
      }),
    ),
  )
  return sheets
}

/** By hand, or by a filter. */
function isCollapsed({ attributes: { visibility = 'visible' } }: XmlElement): boolean {
  return visibility !== 'visible'
}
