import { escapeUTF8 } from 'entities'
// Its Node build declares a `require` of its own, which clashes with the bundler's.
import { strToU8, zipSync } from 'fflate/browser'
import { lettersFor } from '@shared/format/words'
import type { Sheet, SheetValue } from './sheet'

const SCHEMAS = 'http://schemas.openxmlformats.org'
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`
const SPREADSHEET = 'application/vnd.openxmlformats-officedocument.spreadsheetml'
/** Excel calls a file with a longer one damaged. */
const LONGEST_CELL = 32_767

/** Places in `cellXfs`. */
const STYLE = { number: 1, text: 2, heading: 3 }

/** Text has `quotePrefix`, so it stays text even when the user edits it. */
const STYLES = `<styleSheet ${MAIN}>\
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>\
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>\
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>\
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>\
<cellXfs count="4"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>\
${formatOf(0, false)}${formatOf(0, true)}${formatOf(1, true)}</cellXfs>\
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`

/** One sheet of strings and numbers. Nothing here can write a formula. */
export function render(sheet: Sheet): Uint8Array {
  const parts = {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">\
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>\
<Default Extension="xml" ContentType="application/xml"/>\
<Override PartName="/xl/workbook.xml" ContentType="${SPREADSHEET}.sheet.main+xml"/>\
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${SPREADSHEET}.worksheet+xml"/>\
<Override PartName="/xl/styles.xml" ContentType="${SPREADSHEET}.styles+xml"/></Types>`,
    '_rels/.rels': relationshipsOf({ officeDocument: 'xl/workbook.xml' }),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews>\
<sheets><sheet name="Evidence" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationshipsOf({ worksheet: 'worksheets/sheet1.xml', styles: 'styles.xml' }),
    'xl/styles.xml': STYLES,
    'xl/worksheets/sheet1.xml': worksheetOf(sheet),
  }
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(declaration + xml)])))
}

/** The headings and the first column stay in view. */
function worksheetOf({ columns, rows }: Sheet): string {
  const widths = columns.map(
    ({ width }, index) => `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`,
  )
  const lines = [columns.map(({ heading }) => heading), ...rows].map((values, index) => {
    const cells = values.map((value, column) => cellOf(value, placeOf(column, index + 1), index === 0))
    return `<row r="${index + 1}">${cells.join('')}</row>`
  })
  const range = `A1:${placeOf(columns.length - 1, lines.length)}`
  return `<worksheet ${MAIN}><dimension ref="${range}"/><sheetViews><sheetView workbookViewId="0">\
<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/></sheetView></sheetViews>\
<cols>${widths.join('')}</cols><sheetData>${lines.join('')}</sheetData><autoFilter ref="${range}"/></worksheet>`
}

function cellOf(value: SheetValue, place: string, isHeading: boolean): string {
  if (value === null) return ''
  if (typeof value === 'number') return `<c r="${place}" s="${STYLE.number}"><v>${value}</v></c>`
  // Excel would read "_x0041_" as "A".
  const text = value
    .slice(0, LONGEST_CELL)
    .toWellFormed()
    .replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_')
  const style = isHeading ? STYLE.heading : STYLE.text
  return `<c r="${place}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escapeUTF8(text)}</t></is></c>`
}

function formatOf(font: number, isText: boolean): string {
  return `<xf numFmtId="0" fontId="${font}" fillId="0" borderId="0" xfId="0" quotePrefix="${Number(isText)}" \
applyFont="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>`
}

function relationshipsOf(targets: Record<string, string>): string {
  const each = Object.entries(targets).map(
    ([type, target]) => `<Relationship Id="${type}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
  )
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join('')}</Relationships>`
}

function placeOf(column: number, row: number): string {
  return `${lettersFor(column).toUpperCase()}${row}`
}
