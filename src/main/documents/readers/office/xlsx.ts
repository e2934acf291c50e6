import { dateToSerial } from 'numfmt'
import { createTextMeter, type Meter } from '../../limits'
import type { Draft } from '../../reader'
import { joinRuns } from '../runs'
import { createSheet, workbookBlocks, type Sheet } from '../sheet'
import type { Archive } from '../zip/archive'
import { childAt, childrenOf, findAll, textOf, type XmlElement } from '../zip/xml'
import { paragraphsIn } from './drawing'
import { builtInFormat, displayNumber } from './number-format'
import { openPackage } from './package'
import type { Part } from './part'

interface Workbook {
  strings: string[]
  /** The number format of each cell style. */
  patterns: string[]
  countsFrom1904: boolean
  count: Meter
  /** Formulas that were saved without their result. */
  uncalculated: number
}

export function read(archive: Archive): Draft {
  const { main, title, creditsIn } = openPackage(archive)
  const root = main.parse()
  const strings: string[] = []
  main.related('sharedStrings')[0]?.parse(new Map([['si', (item) => strings.push(stringOf(item))]]))
  const workbook: Workbook = {
    strings,
    patterns: patternsOf(main.related('styles')[0]?.parse()),
    countsFrom1904: /^(?:1|true)$/.test(childAt(root, 'workbookPr')?.attributes.date1904 ?? ''),
    count: createTextMeter(),
    uncalculated: 0,
  }
  const sheets = childrenOf(childAt(root, 'sheets')).flatMap(({ attributes: { id, name = '' } }) => {
    const part = main.linked(id)
    // Sheets of old macros have no part.
    if (!part && id) throw new Error(`the sheet "${name}" is missing`)
    return part ? sheetOf(part, name, workbook) : []
  })
  const warning =
    workbook.uncalculated > 0
      ? 'Some formulas were saved without their results, and read as empty. Open the workbook and save it again.'
      : undefined
  const blocks = workbookBlocks(sheets)
  return { ok: true, format: 'xlsx', title, blocks, credits: creditsIn(blocks), warning }
}

function sheetOf(part: Part, name: string, workbook: Workbook): Sheet {
  const sheet = createSheet(name, workbook.count)
  let number = 0
  const readRow = (row: XmlElement): void => {
    number = Number.parseInt(row.attributes.r ?? '') || number + 1
    let column = -1
    for (const cell of childrenOf(row, 'c')) {
      column = cell.attributes.r ? placeOf(cell.attributes.r).column : column + 1
      sheet.write({ row: number, column }, valueOf(cell, workbook))
    }
  }
  for (const merged of childrenOf(childAt(part.parse(new Map([['row', readRow]])), 'mergeCells'))) {
    const [first = '', last = first] = (merged.attributes.ref ?? '').split(':')
    sheet.merge(placeOf(first), placeOf(last))
  }
  const boxes = part.related('drawing').flatMap((drawing) => findAll(drawing.parse(), 'txBody'))
  sheet.notes = boxes.flatMap(paragraphsIn)
  return sheet
}

function valueOf(cell: XmlElement, workbook: Workbook): string {
  const stored = textOf(childAt(cell, 'v'))
  const { t: type = 'n', s: style = 0 } = cell.attributes
  if (type === 'inlineStr') return stringOf(childAt(cell, 'is'))
  if (stored === '') {
    if (type !== 'str' && childAt(cell, 'f')) workbook.uncalculated++
    return ''
  }
  const pattern = workbook.patterns[Number(style)] ?? 'General'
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
