import { WHITE } from '../colours'
import { styleChain } from '../style-chain'
import type { XmlElement } from '../xml/tree'
import { colourAt, Cursor, nameIn } from './binary'
import { element, PATTERN, settings, type CellFormat, type CharacterFormat, type ParagraphFormat } from './word-markup'

/** Of an operand, by the top three bits of its property's code. The seventh kind states its own. */
const OPERAND_LENGTHS = [1, 1, 2, 4, 2, 2, undefined, 3]
const TABLE_DEFINITION = 0xd608
/** These point at further properties in the data stream. */
const POINTERS = new Set([0x6645, 0x6646, 0x646b])
const CHARACTER_STYLE = 0x4a30
const SWITCHES = new Map<number, 'isDeleted' | 'isStruck' | 'isHidden'>([
  [0x0800, 'isDeleted'],
  [0x0837, 'isStruck'],
  [0x2a53, 'isStruck'],
  [0x083c, 'isHidden'],
])
/** Word numbers its built-in styles, whatever their names are in the user's language. */
const STYLE_NAMES: Partial<Record<number, string>> = { 34: 'caption', 62: 'title' }
const NUMBER_FORMATS: Partial<Record<number, string>> = {
  1: 'upperRoman',
  2: 'lowerRoman',
  3: 'upperLetter',
  4: 'lowerLetter',
  23: 'bullet',
  255: 'none',
}

type Property = [code: number, operand: Buffer]

export interface DocCharacter extends CharacterFormat {
  /** The font of characters beyond ASCII. */
  otherFont?: string
  /** What an inserted symbol shows in place of its character. */
  symbol?: { font: string | undefined; code: number }
  /** Where the state of its form field lies in the data stream. */
  dataOffset?: number
  hasFormData?: boolean
}

export interface DocParagraph extends ParagraphFormat {
  endsRow?: boolean
  endsInnerCell?: boolean
  cells?: CellFormat[]
  /** What its style gives its characters. */
  characters: DocCharacter
}

interface Formats {
  /** `stored` is a style's number, and then properties. */
  paragraphOf(stored: Buffer): DocParagraph
  characterOf(stored: Buffer, paragraph: DocParagraph): DocCharacter
}

interface Style {
  name: string | undefined
  base: number
  paragraph: Property[]
  characters: Property[]
}

/** Decodes the formatting of a DOC, which [MS-DOC] describes as lists of "sprms". */
export function formatsOf(styleSheet: Buffer, fontTable: Buffer, data: Buffer): Formats {
  const styles = stylesIn(styleSheet)
  const fonts = fontsIn(fontTable)

  /** Those of the style that it is based on come first. */
  function inherited(number: number, kind: 'paragraph' | 'characters'): Property[] {
    return styleChain(styles[number], ({ base }) => styles[base])
      .toReversed()
      .flatMap((style) => style[kind])
  }

  function applied(base: DocCharacter, properties: readonly Property[]): DocCharacter {
    const format = { ...base }
    for (const [code, operand] of properties) {
      const value = valueOf(operand)
      const name = SWITCHES.get(code)
      // From 0x80 a switch is as its style has it, or the opposite.
      if (name) format[name] = value < 0x80 ? value > 0 : value > 0x80 !== Boolean(base[name])
      else if (code === 0x2a48) format.isRaised = value === 1
      else if (code === 0x4845) format.position = operand.readInt16LE()
      else if (code === 0x4a4f) format.font = fonts[value]
      else if (code === 0x4a51) format.otherFont = fonts[value]
      else if (code === 0x6a09) format.symbol = { font: fonts[value & 0xffff], code: value >>> 16 }
      else if (code === 0x2a42) format.colour = value === 8 ? WHITE : undefined
      else if (code === 0x6870) format.colour = operand[3] ? undefined : colourAt(operand, 0)
      else if (code === 0x2a0c) format.highlight = value ? PATTERN : undefined
      else if (code === 0x4866 || code === 0xca71) format.shade = shadeOf(operand)
      else if (code === 0x6a03) format.dataOffset = value
      else if (code === 0x0806) format.hasFormData = value > 0
    }
    return format
  }

  return {
    paragraphOf(stored) {
      const number = valueOf(stored.subarray(0, 2))
      const own = propertiesIn(stored.subarray(2)).flatMap((property) => {
        if (!POINTERS.has(property[0])) return [property]
        const cursor = new Cursor(data, valueOf(property[1]))
        return propertiesIn(cursor.take(cursor.number(2)))
      })
      const all = new Map([...inherited(number, 'paragraph'), ...own])
      const setting = (code: number): number | undefined => (all.has(code) ? valueOf(all.get(code)) : undefined)
      return {
        style: styles[number]?.name,
        outlineLevel: setting(0x2640),
        list: setting(0x460b),
        listLevel: setting(0x260a),
        shade: shadeOf(all.get(0xc64d) ?? all.get(0x442d)),
        isDropCap: ((setting(0x442c) ?? 0) & 7) > 0,
        depth: setting(0x6649) ?? setting(0x2416),
        endsRow: Boolean(setting(0x2417) || setting(0x244c)),
        endsInnerCell: Boolean(setting(0x244b)),
        cells: cellsIn(all.get(TABLE_DEFINITION)),
        characters: applied({}, inherited(number, 'characters')),
      }
    },
    characterOf(stored, { characters }) {
      const own = propertiesIn(stored)
      const style = own.find(([code]) => code === CHARACTER_STYLE)
      return applied(style ? applied(characters, inherited(valueOf(style[1]), 'characters')) : characters, own)
    },
  }
}

function valueOf(operand: Buffer | undefined): number {
  return operand?.length ? operand.readUIntLE(0, Math.min(operand.length, 4)) : 0
}

function propertiesIn(list: Buffer): Property[] {
  const cursor = new Cursor(list)
  const properties: Property[] = []
  while (cursor.left > 2) {
    const code = cursor.number(2)
    const length = OPERAND_LENGTHS[code >> 13] ?? (code === TABLE_DEFINITION ? cursor.number(2) - 1 : cursor.number(1))
    if (length > cursor.left) break
    properties.push([code, cursor.take(length)])
  }
  return properties
}

/** The short form has numbered colours. The long one has two colours in full, and a pattern. */
function shadeOf(operand: Buffer | undefined): string | undefined {
  if (!operand) return undefined
  if (operand.length < 10) return [0, 0x7ff].includes(valueOf(operand) >> 5) ? undefined : PATTERN
  if (![0, 0xffff].includes(operand.readUInt16LE(8))) return PATTERN
  return operand[7] ? undefined : colourAt(operand, 4)
}

function cellsIn(definition: Buffer | undefined): CellFormat[] | undefined {
  const count = definition?.[0] ?? 0
  return (
    definition &&
    Array.from({ length: count }, (_, index) => {
      const flags = definition[3 + count * 2 + index * 20] ?? 0
      return {
        edge: definition.readInt16LE(3 + index * 2),
        joinsLeft: (flags & 3) === 2,
        joinsAbove: (flags & 0x60) === 0x20,
      }
    })
  )
}

function stylesIn(sheet: Buffer): (Style | undefined)[] {
  if (sheet.length === 0) return []
  const cursor = new Cursor(sheet)
  const header = cursor.take(cursor.number(2))
  return Array.from({ length: header.readUInt16LE(0) }, () => {
    const stored = cursor.take(cursor.number(2))
    if (stored.length === 0) return undefined
    const [builtIn, kind] = [stored.readUInt16LE(0) & 0xfff, stored.readUInt16LE(2)]
    const fields = new Cursor(stored, header.readUInt16LE(2))
    const name = fields.text(fields.number(2) + 1).slice(0, -1)
    const next = (): Buffer => {
      fields.offset += fields.offset % 2
      return fields.left > 1 ? fields.take(fields.number(2)) : Buffer.alloc(0)
    }
    const numbered =
      builtIn >= 1 && builtIn <= 9 ? `heading ${builtIn}` : builtIn >= 19 && builtIn <= 27 ? 'toc 1' : name
    return {
      name: STYLE_NAMES[builtIn] ?? numbered,
      base: kind >> 4,
      paragraph: (kind & 0xf) === 1 ? propertiesIn(next().subarray(2)) : [],
      characters: (kind & 0xf) <= 2 ? propertiesIn(next()) : [],
    }
  })
}

function fontsIn(table: Buffer): string[] {
  const cursor = new Cursor(table, 4)
  return Array.from({ length: valueOf(table.subarray(0, 2)) }, () => nameIn(cursor.take(cursor.number(1)).subarray(39)))
}

/** The lists of a DOC, as a DOCX defines them. `schemes` runs on to the levels that follow it. */
export function numberingIn(schemes: Buffer, lists: Buffer): XmlElement {
  const numbering = element('numbering')
  if (schemes.length === 0 || lists.length === 0) return numbering
  const cursor = new Cursor(schemes)
  for (const scheme of Array.from({ length: cursor.number(2) }, () => cursor.take(28))) {
    const levels = Array.from({ length: scheme.readUInt8(26) & 1 ? 1 : 9 }, (_, level) => levelAt(cursor, level))
    numbering.children.push(element('abstractNum', { abstractNumId: String(scheme.readInt32LE(0)) }, levels))
  }
  const changes = new Cursor(lists)
  for (const [index, list] of Array.from({ length: changes.number(4) }, () => changes.take(16)).entries()) {
    changes.offset += 4
    const overrides = Array.from({ length: list.readUInt8(12) }, () => {
      const [start, flags] = [changes.number(4), changes.number(4)]
      const own = flags & 0x20 ? [levelAt(changes, flags & 0xf)] : []
      const restart = settings({ startOverride: (flags & 0x30) === 0x10 && start })
      return element('lvlOverride', { ilvl: String(flags & 0xf) }, [...own, ...restart])
    })
    const scheme = settings({ abstractNumId: list.readInt32LE(0) })
    numbering.children.push(element('num', { numId: String(index + 1) }, [...scheme, ...overrides]))
  }
  return numbering
}

function levelAt(cursor: Cursor, level: number): XmlElement {
  const header = cursor.take(28)
  cursor.take(header.readUInt8(24) + header.readUInt8(25))
  // The first nine character codes stand for the levels' numbers.
  const pattern = Array.from(cursor.text(cursor.number(2)), (one) => (one < '\t' ? `%${one.charCodeAt(0) + 1}` : one))
  const values = {
    start: header.readInt32LE(0),
    numFmt: NUMBER_FORMATS[header.readUInt8(4)],
    isLgl: (header.readUInt8(5) & 4) > 0,
    lvlText: pattern.join(''),
  }
  return element('lvl', { ilvl: String(level) }, settings(values))
}
