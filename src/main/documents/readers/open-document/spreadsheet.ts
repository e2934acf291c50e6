import type { HiddenContent } from '../../hidden'
import type { Meter } from '../../limits'
import { joinRuns } from '../../structure/spans'
import { isUnseen, WHITE } from '../colours'
import { withSign } from '../office/number-format'
import { createSheet, hideColumns, NOT_CALCULATED, type Sheet } from '../tabular/sheet'
import { childAt, childrenOf, countOf, findAll, parseXml, type XmlElement } from '../xml/tree'
import { controlsIn, runsOf } from './runs'
import { stylesOf, type Look } from './styles'

const SHAPE = /^(?:frame|text-box|custom-shape|g|rect|ellipse)$/

/** `common` holds the styles that have names. */
export function sheetsOf(content: Uint8Array, common: XmlElement, hidden: HiddenContent, count: Meter): Sheet[] {
  const sheets: Sheet[] = []
  const roots = [common]
  const controls = new Map<string | undefined, string>()
  let styles = stylesOf(roots)
  let sheet = createSheet('', count)
  /** The style of the cells that name none, for each run of columns. */
  let columnStyles: { until: number; name: string | undefined }[] = []
  let row = 1

  function textIn(parent: XmlElement, look: Look = { background: undefined }): string {
    const context = { styles, hidden, controls, look, embedded: () => undefined }
    const parts = [...childrenOf(parent, 'control'), ...childrenOf(parent, 'p')]
    return parts
      .map((part) => joinRuns(runsOf(part, context, [])))
      .join(' ')
      .trim()
  }

  /** A cell's paragraphs are its value as it is displayed. */
  function valueOf(cell: XmlElement, look: Look): string {
    const { formula, value, ...attributes } = cell.attributes
    const shown = textIn(cell, { ...look, isRaised: false, background: undefined })
    if (shown !== '' || childAt(cell, 'p')) return withSign(shown, Number(value))
    const stored = attributes['string-value'] ?? attributes['date-value'] ?? attributes['boolean-value']
    return stored?.trim() ?? (formula && !Number(value) ? NOT_CALCULATED : (value ?? ''))
  }

  /** Text boxes and controls that float above the cells. */
  function readShapes(parent: XmlElement): void {
    const text = textIn(parent)
    if (text !== '') sheet.notes.push({ kind: 'paragraph', text })
    for (const shape of childrenOf(parent)) if (SHAPE.test(shape.name)) readShapes(shape)
  }

  function readRow(element: XmlElement): void {
    const rows = countOf(element.attributes['number-rows-repeated'])
    let column = 0
    for (const cell of childrenOf(element)) {
      const columns = countOf(cell.attributes['number-columns-repeated'])
      const style = cell.attributes['style-name'] ?? columnStyles.find(({ until }) => column < until)?.name
      const look = styles.lookOf(style, { background: WHITE })
      const text = cell.name === 'table-cell' ? valueOf(cell, look) : ''
      for (const comment of childrenOf(cell, 'annotation')) sheet.comments.push({ row, column, text: textIn(comment) })
      for (const shape of childrenOf(cell)) if (SHAPE.test(shape.name)) readShapes(shape)
      // Sheets end in a million repeated empty rows, which cost nothing here.
      if (text !== '') {
        // A span or a condition may give it another colour.
        const isBlank =
          isUnseen(look.colour, look.background) &&
          !findAll(cell, 'span')[0] &&
          !styles.chainOf(style).some((one) => childAt(one, 'map'))
        count(rows * columns - 1)
        for (let index = 0; index < rows * columns; index++) {
          const place = { row: row + Math.floor(index / columns), column: column + (index % columns) }
          sheet.write(place, text)
          if (isBlank) sheet.hidden.cells.push(place)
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
    const first = columnStyles.at(-1)?.until ?? 0
    if (isCollapsed(element)) hideColumns(sheet, first, first + columns - 1, count)
    columnStyles.push({ until: first + columns, name: element.attributes['default-cell-style-name'] })
  }

  function closeSheet(table: XmlElement): void {
    const settings = styles.chainOf(table.attributes['style-name']).map((style) => childAt(style, 'table-properties'))
    sheet.hidden.isWhole = [table, ...settings].some((element) => element?.attributes.display === 'false')
    for (const shapes of childrenOf(table, 'shapes')) readShapes(shapes)
    sheets.push({ ...sheet, name: table.attributes.name ?? '' })
    sheet = createSheet('', count)
    columnStyles = []
    row = 1
  }

  function readStyles(element: XmlElement): void {
    roots.push(element)
    styles = stylesOf(roots)
  }

  function readForms(element: XmlElement): void {
    for (const [id, text] of controlsIn(element)) controls.set(id, text)
  }

  parseXml(
    content,
    new Map(
      Object.entries({
        'font-face-decls': readStyles,
        'automatic-styles': readStyles,
        forms: readForms,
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
