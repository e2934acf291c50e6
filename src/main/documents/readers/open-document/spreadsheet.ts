import type { Meter } from '../../limits'
import { joinRuns } from '../runs'
import { createSheet, type Sheet } from '../sheet'
import { childrenOf, countOf, parseXml, type XmlElement } from '../zip/xml'
import { runsOf } from './runs'
import { stylesOf } from './styles'

export function sheetsOf(content: Uint8Array, count: Meter): Sheet[] {
  const sheets: Sheet[] = []
  let styles = stylesOf([])
  let sheet = createSheet('', count)
  let merges: Parameters<Sheet['merge']>[] = []
  let row = 1

  /** A cell's paragraphs are its value as it is displayed. */
  function valueOf(cell: XmlElement): string {
    const lines = childrenOf(cell, 'p').map((paragraph) => joinRuns(runsOf(paragraph, styles, [])))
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
          merges.push([
            { row, column },
            { row: row + down, column: column + across },
          ])
      }
      column += columns
    }
    row += rows
  }

  function closeSheet(table: XmlElement): void {
    for (const [first, last] of merges) sheet.merge(first, last)
    sheets.push({ ...sheet, name: table.attributes.name ?? '' })
    sheet = createSheet('', count)
    merges = []
    row = 1
  }

  const readStyles = (element: XmlElement): void => void (styles = stylesOf([element]))
  parseXml(
    content,
    new Map(Object.entries({ 'automatic-styles': readStyles, 'table-row': readRow, table: closeSheet })),
  )
  return sheets
}
