import { dateToSerial } from 'numfmt'
import type { HiddenContent } from '../../hidden'
import { createTextMeter, type Meter } from '../../limits'
import type { Draft } from '../../reader'
import { tickBox } from '../symbol-fonts'
import { addControl, createSheet, hideColumns, workbookDraft, type Place, type Sheet } from '../tabular/sheet'
import type { Archive } from '../zip/archive'
import { childAt, childrenOf, findAll, textOf, type XmlElement } from '../xml/tree'
import { createCellWriter, holds, PLAIN_STYLE, type RichText } from './cells'
import { paragraphsIn } from './drawing'
import { isHiddenShape, isOn, shownChildrenOf } from './markup'
import { displayNumber } from './number-format'
import { openPackage, type Part } from './part'
import { stylesOf, type Styles } from './xlsx-styles'

const USUAL_ROW_PIXELS = 20

interface Workbook {
  strings: RichText[]
  styles: Styles
  countsFrom1904: boolean
  /** A program that cannot calculate gives each formula the result 0, and asks Excel to calculate on opening. */
  awaitsCalculation: boolean
  count: Meter
}

export function read(archive: Archive, hidden: HiddenContent): Draft {
  const { main, ...declared } = openPackage(archive)
  const root = main.parse()
  const styles = stylesOf(main)
  const strings: RichText[] = []
  main.related('sharedStrings')[0]?.parse(new Map([['si', (item) => strings.push(stringOf(item, styles))]]))
  const workbook: Workbook = {
    strings,
    styles,
    countsFrom1904: isOn(childAt(root, 'workbookPr')?.attributes.date1904),
    awaitsCalculation: isOn(childAt(root, 'calcPr')?.attributes.fullCalcOnLoad),
    count: createTextMeter(),
  }
  const found = childrenOf(childAt(root, 'sheets')).flatMap(({ attributes: { id, name = '', state = 'visible' } }) => {
    const part = main.linked(id)
    // Sheets of old macros have no part.
    if (!part && id) throw new Error(`the sheet "${name}" is missing`)
    if (!part) return []
    const sheet = sheetOf(part, name, workbook)
    // The state may be `hidden` or `veryHidden`, which only a macro can undo.
    sheet.hidden.isWhole = state !== 'visible'
    return { sheet, part }
  })
  const sheets = found.map(({ sheet }) => sheet)
  for (const { sheet, part } of found)
    for (const shape of part.related('vmlDrawing').flatMap((drawing) => findAll(drawing.parse(), 'shape')))
      readControl(shape, sheet, sheets)
  return { ...workbookDraft(sheets, hidden, workbook.count), format: 'xlsx', ...declared }
}

function sheetOf(part: Part, name: string, workbook: Workbook): Sheet {
  const sheet = createSheet(name, workbook.count)
  const cells = createCellWriter(sheet, workbook.countsFrom1904)
  let number = 0
  const readRow = (row: XmlElement): void => {
    number = Number.parseInt(row.attributes.r ?? '') || number + 1
    if (isOn(row.attributes.hidden) || Number(row.attributes.ht) === 0) sheet.hidden.rows.add(number)
    let column = -1
    for (const cell of childrenOf(row, 'c')) {
      column = cell.attributes.r ? placeOf(cell.attributes.r).column : column + 1
      const style = workbook.styles.cells[Number(cell.attributes.s ?? 0)] ?? PLAIN_STYLE
      cells.write({ row: number, column }, valueOf(cell, style, workbook), style)
    }
  }
  const root = part.parse(new Map([['row', readRow]]))
  const recoloured = [
    ...childrenOf(root, 'conditionalFormatting').flatMap(({ attributes }) => attributes.sqref?.split(' ') ?? []),
    ...findAll(childAt(root, 'extLst'), 'sqref').flatMap((ranges) => textOf(ranges).split(' ')),
    ...part.related('table').map((table) => table.parse().attributes.ref),
    ...part.related('pivotTable').map((table) => childAt(table.parse(), 'location')?.attributes.ref),
  ].map(rangeOf)
  const hasPicture = childAt(root, 'picture') !== undefined
  cells.close((place) => hasPicture || recoloured.some((range) => holds(range, place)))
  for (const { attributes } of childrenOf(root, 'cols').flatMap((list) => childrenOf(list))) {
    const { min, max = min, hidden, width } = attributes
    if (isOn(hidden) || Number(width) === 0) hideColumns(sheet, Number(min) - 1, Number(max) - 1, workbook.count)
  }
  for (const merged of childrenOf(childAt(root, 'mergeCells'))) sheet.merges.push(rangeOf(merged.attributes.ref))
  const addNotes = (shape: XmlElement, isHidden: boolean): void => {
    // This is the copy of a control, which `readControl` reads.
    if (shape.name === 'sp' && findAll(shape, 'compatExt').length > 0) return
    if (shape.name === 'txBody')
      for (const note of paragraphsIn(shape)) (isHidden ? sheet.hidden : sheet).notes.push(note)
    else for (const child of shownChildrenOf(shape)) addNotes(child, isHidden || isHiddenShape(child))
  }
  for (const drawing of part.related('drawing')) addNotes(drawing.parse(), false)
  sheet.comments = commentsOf(part)
  return sheet
}

function valueOf(cell: XmlElement, style: Styles['cells'][number], workbook: Workbook): RichText | number | null {
  const stored = textOf(childAt(cell, 'v'))
  const { t: type = 'n' } = cell.attributes
  if (type === 'inlineStr') return stringOf(childAt(cell, 'is'), workbook.styles)
  const isStandIn =
    stored === ''
      ? type !== 'str' || !childAt(cell, 'v')
      : type === 'n' && workbook.awaitsCalculation && Number(stored) === 0
  if (isStandIn && childAt(cell, 'f')) return null
  if (stored.trim() === '') return []
  switch (type) {
    case 's':
      return workbook.strings[Number(stored)] ?? []
    case 'b':
      return [{ text: style.isTickBox ? tickBox(isOn(stored)) : String(isOn(stored)).toUpperCase() }]
    case 'n':
      return Number.isFinite(Number(stored)) ? Number(stored) : [{ text: stored }]
    case 'd':
      return [{ text: displayIsoDate(stored, style.pattern) }]
    default:
      return [{ text: unescaped(stored) }]
  }
}

function displayIsoDate(stored: string, pattern: string): string {
  const serial = /^\d{4}-/.test(stored) ? dateToSerial(stored.split(/\D/, 6).map(Number)) : null
  return (serial && pattern !== 'General' && displayNumber(String(serial), pattern)) || stored
}

/** Leaves out the reading aids that Japanese Excel stores beside the text. */
function stringOf(item: XmlElement | undefined, styles?: Styles): RichText {
  return [item, ...childrenOf(item, 'r')].flatMap((run) => {
    const [text, properties] = [unescaped(textOf(childAt(run, 't'))), childAt(run, 'rPr')]
    return text === '' ? [] : { text, font: properties && styles?.fontOf(properties) }
  })
}

function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
}

/** A thread of comments is saved as a note too, with a notice for older versions of Excel. */
function commentsOf(sheet: Part): Sheet['comments'] {
  const listed = (type: string, name: string): XmlElement[] =>
    sheet.related(type).flatMap((part) => findAll(part.parse(), name))
  const threaded = listed('threadedComment', 'threadedComment')
  const taken = new Set(threaded.map(({ attributes }) => attributes.ref))
  const notes = listed('comments', 'comment').filter(({ attributes }) => !taken.has(attributes.ref))
  return [...notes, ...threaded].map((comment) => {
    const content = childAt(comment, 'text')
    const text =
      stringOf(content)
        .map((run) => run.text)
        .join('') || textOf(content)
    return { ...placeOf(comment.attributes.ref ?? ''), text }
  })
}

/** Tick boxes, option buttons and lists. */
function readControl(shape: XmlElement, sheet: Sheet, sheets: readonly Sheet[]): void {
  const data = childAt(shape, 'ClientData')
  const setting = (name: string): string => textOf(childAt(data, name)).trim()
  if (!data || /visibility: *hidden/.test(shape.attributes.style ?? '')) return
  // Each corner is a column and a row, with so many pixels more.
  const [column = 0, , top = 0, down = 0, , , bottom = 0, further = 0] = setting('Anchor').split(',').map(Number)
  const place = { row: Math.floor((top + bottom + (down + further) / USUAL_ROW_PIXELS) / 2) + 1, column }
  if (!Number.isInteger(place.row + column) || column < 0) return
  const kind = data.attributes.ObjectType
  if (kind === 'Checkbox' || kind === 'Radio')
    addControl(sheet, place, `${tickBox(setting('Checked') === '1')} ${textOf(childAt(shape, 'textbox')).trim()}`)
  if ((kind === 'Drop' || kind === 'List') && Number(setting('Sel')) > 0) {
    const [, name = sheet.name, range = ''] = /^(?:'?(.*?)'?!)?([^!]*)$/.exec(setting('FmlaRange')) ?? []
    const first = placeOf(range)
    const choices = range.includes('$') ? sheets.find((one) => one.name === name)?.rows : undefined
    addControl(sheet, place, choices?.get(first.row + Number(setting('Sel')) - 1)?.cells[first.column] ?? '')
  }
}

function rangeOf(reference: string = ''): [Place, Place] {
  const [first = '', last = first] = reference.split(':')
  return [placeOf(first), placeOf(last)]
}

/** "B3" is column 1 of row 3. */
function placeOf(reference: string): Place {
  const [, letters = 'A', row = '1'] = /^\$?([A-Z]{1,3})\$?(\d+)?/.exec(reference.toUpperCase()) ?? []
  const column = letters.split('').reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1
  return { row: Number(row), column }
}
