import { DEEPEST_NESTING, tooDeep } from '../../limits'
import type { XmlElement, XmlNode } from '../xml/tree'

/** Colours are six hexadecimal digits. A shade may also be `PATTERN`. */
export interface CharacterFormat {
  font?: string
  colour?: string
  shade?: string
  highlight?: string
  isHidden?: boolean
  isDeleted?: boolean
  isStruck?: boolean
  isRaised?: boolean
  /** In half points above the baseline. */
  position?: number
}

export interface ParagraphFormat {
  /** The English name of a built-in style. */
  style?: string
  /** From 0. */
  outlineLevel?: number
  list?: number
  listLevel?: number
  shade?: string
  isDropCap?: boolean
  /** How many tables it lies in. */
  depth?: number
}

export interface CellFormat {
  /** Its right edge. */
  edge: number
  joinsAbove?: boolean
  joinsLeft?: boolean
}

/** Shading that is not one known colour. */
export const PATTERN = 'pattern'
/** A form field's result when it is still its default. */
const UNCHANGED = 25

interface OpenTable {
  rows: { cells: XmlElement[][]; formats: readonly CellFormat[] }[]
  cells: XmlElement[][]
  /** Those of the cell that is being read. */
  blocks: XmlElement[]
}

export function element(name: string, attributes: XmlElement['attributes'] = {}, children: XmlNode[] = []): XmlElement {
  return { name, attributes, children }
}

/** An element such as `<w:ilvl w:val="1"/>` for each value that is given and is not false. */
export function settings(values: Record<string, string | number | boolean | undefined>): XmlElement[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined || value === false ? [] : element(name, { val: String(value) }),
  )
}

/** A tick box or, given entries, a drop-down list. */
export function formField(stated: number | undefined, usual: number, entries?: readonly string[]): XmlElement {
  const result = stated === undefined || stated === UNCHANGED ? usual : stated
  if (!entries) return element('checkBox', {}, settings({ checked: result }))
  return element('ddList', {}, [...settings({ result }), ...entries.map((val) => element('listEntry', { val }))])
}

/**
 * DOC and RTF store a flow of text with marks that end paragraphs, cells and rows. This turns one flow into the
 * markup of DOCX, so that all three are read by the same rules.
 */
export class Story {
  private readonly body: XmlElement[] = []
  private readonly tables: OpenTable[] = []
  private runs: XmlElement[] = []

  add(content: XmlElement, format: CharacterFormat): void {
    if (format.isDeleted) return
    const { font, colour, shade, highlight, isHidden, isStruck, isRaised, position } = format
    const properties = [
      element('rFonts', { ascii: font }),
      ...shading(highlight ?? shade),
      ...settings({
        color: colour,
        vanish: isHidden,
        strike: isStruck,
        vertAlign: isRaised && 'superscript',
        position: position?.toString(),
      }),
    ]
    this.runs.push(element('r', {}, [element('rPr', {}, properties), content]))
  }

  /** `mark` is the format of the paragraph's end. */
  endParagraph(format: ParagraphFormat, mark: CharacterFormat): void {
    const { style, outlineLevel, list, listLevel, shade, isDropCap, depth = 0 } = format
    const properties = [
      ...settings({ pStyle: style, outlineLvl: outlineLevel }),
      ...shading(shade),
      element('numPr', {}, settings({ numId: list, ilvl: listLevel })),
      element('framePr', { dropCap: isDropCap ? 'drop' : 'none' }),
      element('rPr', {}, settings({ del: mark.isDeleted })),
    ]
    this.blocksAt(depth).push(element('p', {}, [element('pPr', {}, properties), ...this.runs]))
    this.runs = []
  }

  endCell(format: ParagraphFormat): void {
    const depth = format.depth || 1
    this.endParagraph({ ...format, depth }, {})
    this.tables.at(-1)?.cells.push(this.blocksAt(depth).splice(0))
  }

  endRow(depth: number, formats: readonly CellFormat[]): void {
    this.blocksAt(depth || 1)
    const table = this.tables.at(-1)
    table?.rows.push({ cells: table.cells.splice(0), formats })
  }

  close(name: string, attributes: XmlElement['attributes'] = {}, last: ParagraphFormat = {}): XmlElement {
    if (this.runs.length > 0) this.endParagraph(last, {})
    return element(name, attributes, this.blocksAt(0))
  }

  /** Opens or closes tables until there are `depth` of them. */
  private blocksAt(depth: number): XmlElement[] {
    if (depth > DEEPEST_NESTING) throw tooDeep()
    const current = (): XmlElement[] => this.tables.at(-1)?.blocks ?? this.body
    while (this.tables.length < depth) this.tables.push({ rows: [], cells: [], blocks: [] })
    while (this.tables.length > Math.max(0, depth)) {
      const table = this.tables.pop()
      if (table) current().push(tableOf(table), element('unfinishedRow', {}, [...table.cells.flat(), ...table.blocks]))
    }
    return current()
  }
}

function shading(shade: string | undefined): XmlElement[] {
  return shade ? [element('shd', { fill: shade })] : []
}

/** Each row has its own cell edges. Those of the row with most cells are the table's columns. */
function tableOf({ rows }: OpenTable): XmlElement {
  const fullest = rows.reduce<readonly CellFormat[]>(
    (most, { formats }) => (formats.length > most.length ? formats : most),
    [],
  )
  const middles = fullest.map(({ edge }, index) => (edge + (fullest[index - 1]?.edge ?? edge - 1)) / 2)
  const rowElements = rows.map(({ cells, formats }) => {
    const spans = cells.map((_, index) => {
      const [left, right] = [formats[index - 1]?.edge ?? -Infinity, formats[index]?.edge ?? -Infinity]
      return formats.length === fullest.length ? 1 : Math.max(1, middles.filter((x) => left < x && x <= right).length)
    })
    const kept: { blocks: XmlElement[]; span: number; joinsAbove?: boolean }[] = []
    for (const [index, blocks] of cells.entries()) {
      const [last, span] = [kept.at(-1), spans[index] ?? 1]
      if (last && formats[index]?.joinsLeft)
        Object.assign(last, { blocks: last.blocks.concat(blocks), span: last.span + span })
      else kept.push({ blocks, span, joinsAbove: formats[index]?.joinsAbove })
    }
    const cellElements = kept.map(({ blocks, span, joinsAbove }) =>
      element('tc', {}, [element('tcPr', {}, settings({ gridSpan: span, vMerge: joinsAbove })), ...blocks]),
    )
    return element('tr', {}, cellElements)
  })
  // The cells' shading is not read, so no text in a table is taken for unseen.
  return element('tbl', {}, [element('tblPr', {}, shading(PATTERN)), ...rowElements])
}
