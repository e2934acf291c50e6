import { dateToSerial } from 'numfmt'
import type { HiddenContent } from '../../hidden'
import { createTextMeter, type Meter } from '../../limits'
import type { Draft } from '../../reader'
import { joinRuns } from '../../structure/spans'
import { createSheet, hideColumns, workbookBlocks, type Sheet } from '../tabular/sheet'
import type { Archive } from '../zip/archive'
import { childAt, childrenOf, textOf, type XmlElement } from '../zip/xml'
import { paragraphsIn } from './drawing'
import { isHiddenShape, isOn, shownChildrenOf } from './markup'
import { builtInFormat, displayNumber } from './number-format'
import { openPackage, type Part } from './part'

/** The usual way to hide a single cell. */
const BLANK_FORMAT = ';;;'

interface Workbook {
  strings: string[]
  /** The number format of each cell style. */
  patterns: string[]
  countsFrom1904: boolean
  count: Meter
  /** Formulas that were saved without their result. */
  uncalculated: number
}

export function read(archive: Archive, hidden: HiddenContent): Draft {
  const { main, title, ...declared } = openPackage(archive)
  const root = main.parse()
  const strings: string[] = []
  main.related('sharedStrings')[0]?.parse(new Map([['si', (item) => strings.push(stringOf(item))]]))
  const workbook: Workbook = {
    strings,
    patterns: patternsOf(main.related('styles')[0]?.parse()),
    countsFrom1904: isOn(childAt(root, 'workbookPr')?.attributes.date1904),
    count: createTextMeter(),
    uncalculated: 0,
  }
  const sheets = childrenOf(childAt(root, 'sheets')).flatMap(({ attributes: { id, name = '', state = 'visible' } }) => {
    const part = main.linked(id)
    // Sheets of old macros have no part.
    if (!part && id) throw new Error(`the sheet "${name}" is missing`)
    if (!part) return []
    const { uncalculated } = workbook
    const sheet = sheetOf(part, name, workbook)
    // The state may be `hidden` or `veryHidden`, which only a macro can undo.
    sheet.hidden.isWhole = state !== 'visible'
    if (sheet.hidden.isWhole && !hidden.includes(name)) workbook.uncalculated = uncalculated
    return sheet
  })
  const warning =
    workbook.uncalculated > 0
      ? 'Some formulas were saved without their results, and read as empty. Open the workbook and save it again.'
      : undefined
  const blocks = workbookBlocks(sheets, hidden, workbook.count)
  return { ok: true, format: 'xlsx', title, blocks, ...declared, warning }
}

function sheetOf(part: Part, name: string, workbook: Workbook): Sheet {
  const sheet = createSheet(name, workbook.count)
  let number = 0
  const readRow = (row: XmlElement): void => {
    number = Number.parseInt(row.attributes.r ?? '') || number + 1
    if (isOn(row.attributes.hidden) || Number(row.attributes.ht) === 0) sheet.hidden.rows.add(number)
    let column = -1
    for (const cell of childrenOf(row, 'c')) {
      column = cell.attributes.r ? placeOf(cell.attributes.r).column : column + 1
      const pattern = workbook.patterns[Number(cell.attributes.s ?? 0)] ?? 'General'
      const showsNothing = pattern === BLANK_FORMAT
      const text = valueOf(cell, showsNothing ? 'General' : pattern, workbook)
      if (showsNothing && text.trim() !== '') sheet.hidden.cells.push({ row: number, column })
      sheet.write({ row: number, column }, text)
    }
  }
  const root = part.parse(new Map([['row', readRow]]))
  for (const { attributes } of childrenOf(root, 'cols').flatMap((list) => childrenOf(list))) {
    const { min, max = min, hidden, width } = attributes
    if (isOn(hidden) || Number(width) === 0) hideColumns(sheet, Number(min) - 1, Number(max) - 1, workbook.count)
  }
  for (const merged of childrenOf(childAt(root, 'mergeCells'))) {
    const [first = '', last = first] = (merged.attributes.ref ?? '').split(':')
    sheet.merges.push([placeOf(first), placeOf(last)])
  }
  const addNotes = (shape: XmlElement, isHidden: boolean): void => {
    if (shape.name === 'txBody')
      for (const note of paragraphsIn(shape)) (isHidden ? sheet.hidden : sheet).notes.push(note)
    else for (const child of shownChildrenOf(shape)) addNotes(child, isHidden || isHiddenShape(child))
  }
  for (const drawing of part.related('drawing')) addNotes(drawing.parse(), false)
  return sheet
}

function valueOf(cell: XmlElement, pattern: string, workbook: Workbook): string {
  const stored = textOf(childAt(cell, 'v'))
  const { t: type = 'n' } = cell.attributes
  if (type === 'inlineStr') return stringOf(childAt(cell, 'is'))
  if (stored === '') {
    if (type !== 'str' && childAt(cell, 'f')) workbook.uncalculated++
    return ''
  }
  switch (type) {
    case 's':
      return workbook.strings[Number(stored)] ?? ''
    case 'b':
      return /^(?:1|true)$/.test(stored) ? 'TRUE' : 'FALSE'
    case 'n':
      return displayNumber(stored, pattern, workbook.countsFrom1904)
    case 'd':
      return displayIsoDate(stored, pattern)
    default:
      return unescaped(stored)
  }
}

function displayIsoDate(stored: string, pattern: string): string {
  const serial = /^\d{4}-/.test(stored) ? dateToSerial(stored.split(/\D/, 6).map(Number)) : null
  return serial && pattern !== 'General' ? displayNumber(String(serial), pattern) : stored
}

/** Leaves out the reading aids that Japanese Excel stores beside the text. */
function stringOf(item: XmlElement | undefined): string {
  const runs = childrenOf(item, 'r').map((run) => ({
    text: textOf(childAt(run, 't')),
    isRaised: childAt(run, 'rPr', 'vertAlign')?.attributes.val === 'superscript',
  }))
  return unescaped(textOf(childAt(item, 't')) + joinRuns(runs))
}

function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
}

function patternsOf(styles: XmlElement | undefined): string[] {
  const defined = new Map(
    childrenOf(childAt(styles, 'numFmts')).map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  )
  return childrenOf(childAt(styles, 'cellXfs')).map(
    ({ attributes: { numFmtId } }) => defined.get(numFmtId) ?? builtInFormat(Number(numFmtId)),
  )
}

/** "B3" is column 1 of row 3. */
function placeOf(reference: string): { row: number; column: number } {
  const [, letters = 'A', row = '1'] = /^\$?([A-Z]{1,3})\$?(\d+)?/.exec(reference.toUpperCase()) ?? []
  const column = letters.split('').reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1
  return { row: Number(row), column }
}
