import { TextDecoder } from '@exodus/bytes/encoding.js'
import type { HiddenContent } from '../../hidden'
import { createTextMeter } from '../../limits'
import type { Draft } from '../../reader'
import type { ParseFailure } from '../../types'
import { WHITE } from '../colours'
import { wordDraft } from '../office/docx'
import type { XmlElement } from '../xml/tree'
import { Cursor, ENCRYPTED, tooOld, type Streams } from './binary'
import { formatsOf, numberingIn, type DocCharacter, type DocParagraph } from './doc-formats'
import { element, formField, Story } from './word-markup'

const WORD_97 = 0xc0
const PAGE_BYTES = 512
/** The tables that the file's header points at, by their place in its list. */
const TABLES = {
  styles: 1,
  footnoteMarks: 2,
  footnoteTexts: 3,
  commentMarks: 4,
  commentTexts: 5,
  characterPages: 12,
  paragraphPages: 13,
  fonts: 15,
  pieces: 33,
  shapes: 40,
  headerShapes: 41,
  endnoteMarks: 46,
  endnoteTexts: 47,
  drawings: 50,
  listSchemes: 73,
  lists: 74,
}
/** The text holds these one after another. */
const STORIES = ['body', 'footnote', 'margins', 'unused', 'comment', 'endnote', 'boxes', 'marginBoxes'] as const
const SIGNS: Partial<Record<string, string>> = { '\t': 'tab', '\v': 'br', '\x0E': 'br', '\x1E': 'noBreakHyphen' }
const FIELD_MARKS: Partial<Record<string, string>> = { '\x13': 'begin', '\x14': 'separate', '\x15': 'end' }
/** The code of the property that gives a shape or the page a colour. */
const FILL_COLOUR = Buffer.from([0x81, 0x01])
const NONE = Buffer.alloc(0)

/** Formatting, and the bytes of text that it applies to. */
interface Range {
  start: number
  end: number
  stored: Buffer
}

/** One control character, or text in one format. `position` counts characters. */
interface Stretch {
  position: number
  text: string
  character: Buffer
  paragraph: Buffer
}

/** Word 97–2003, as [MS-DOC] describes it. */
export function read(streams: Streams, hidden: HiddenContent): Draft | ParseFailure {
  const main = streams('WordDocument')
  if (main.readUInt16LE(2) < WORD_97) return tooOld('Word', 'docx')
  const flags = main.readUInt16LE(10)
  if (flags & 0x100) return ENCRYPTED
  const [tables, data] = [streams(flags & 0x200 ? '1Table' : '0Table'), streams('Data')]
  const table = (name: keyof typeof TABLES, runsOn: boolean = false): Buffer => {
    const [start, length] = [main.readUInt32LE(154 + TABLES[name] * 8), main.readUInt32LE(158 + TABLES[name] * 8)]
    return length === 0 ? NONE : new Cursor(tables, start).take(runsOn ? tables.length - start : length)
  }
  const formats = formatsOf(table('styles'), table('fonts'), data)
  const characters = rangesIn(main, table('characterPages'), 'character')
  const stretches = stretchesOf(main, table('pieces'), characters, rangesIn(main, table('paragraphPages'), 'paragraph'))
  const marks = new Map<number, XmlElement>()

  function storyOf(start: number, end: number, name: string, id?: number): XmlElement {
    const story = new Story()
    /** For each open field, whether its instruction is still being read. */
    const fields: boolean[] = []
    let waiting: Stretch[] = []
    for (let index = firstWhere(stretches, ({ position }) => position >= start); ; index++) {
      const stretch = stretches[index]
      if (!stretch || stretch.position >= end) return story.close(name, { id: String(id) })
      waiting.push(stretch)
      const isLast = (stretches[index + 1]?.position ?? end) >= end
      if (!isLast && !['\r', '\f', '\x07'].includes(stretch.text)) continue
      // A paragraph's format is stored with its last character.
      const paragraph = formats.paragraphOf(stretch.paragraph)
      for (const one of paragraph.endsRow ? [] : waiting) {
        const format = formats.characterOf(one.character, paragraph)
        const content = marks.get(one.position) ?? contentOf(one.text, format, fields, data)
        if (content)
          story.add(content, /^[ -~]/.test(one.text) ? format : { ...format, font: format.otherFont ?? format.font })
      }
      endParagraph(story, stretch.text, paragraph, formats.characterOf(stretch.character, paragraph))
      waiting = []
    }
  }

  const startOf = (index: number): number =>
    STORIES.slice(0, index).reduce((sum, _, before) => sum + main.readUInt32LE(76 + before * 4), 0)
  const whole = (name: (typeof STORIES)[number]): XmlElement =>
    storyOf(startOf(STORIES.indexOf(name)), startOf(STORIES.indexOf(name) + 1), name)
  const notes = (['footnote', 'endnote', 'comment'] as const).flatMap((kind) => {
    const [start, edges] = [startOf(STORIES.indexOf(kind)), positionsIn(table(`${kind}Texts`), 0)]
    if (edges.some((edge, index) => index < edges.length - 1 && edge < (edges[index - 1] ?? 0)))
      throw new Error('its notes overlap')
    const places = positionsIn(table(`${kind}Marks`), kind === 'comment' ? 30 : 2).slice(0, -1)
    return places.map((place, id) => {
      marks.set(place, element(`${kind}Reference`, { id: String(id) }))
      return { element: storyOf(start + (edges[id] ?? 0), start + (edges[id + 1] ?? 0), kind, id) }
    })
  })
  const isPlain =
    table('shapes').length + table('headerShapes').length === 0 && !table('drawings').includes(FILL_COLOUR)
  const content = {
    body: { element: element('body', {}, [whole('body'), whole('boxes')]) },
    notes,
    margins: [{ element: whole('margins') }, { element: whole('marginBoxes') }],
    numbering: numberingIn(table('listSchemes', true), table('lists', true)),
    pageColour: isPlain ? WHITE : undefined,
  }
  return { ...wordDraft(content, hidden), format: 'doc' }
}

function endParagraph(story: Story, mark: string, paragraph: DocParagraph, format: DocCharacter): void {
  if (paragraph.endsRow) story.endRow(paragraph.depth ?? 1, paragraph.cells ?? [])
  else if (mark === '\x07' || paragraph.endsInnerCell) story.endCell(paragraph)
  else story.endParagraph(paragraph, format)
}

function contentOf(text: string, format: DocCharacter, fields: boolean[], data: Buffer): XmlElement | undefined {
  const [fldCharType, sign] = [FIELD_MARKS[text], SIGNS[text]]
  if (fldCharType) {
    if (fldCharType !== 'begin') fields.pop()
    if (fldCharType !== 'end') fields.push(fldCharType === 'begin')
    return element('fldChar', { fldCharType })
  }
  if (text === '\x01' && format.hasFormData) return formFieldAt(data, format.dataOffset ?? 0)
  if (text < ' ') return sign ? element(sign) : undefined
  if (fields.includes(true)) return element('instrText', {}, [text])
  if (!format.symbol) return element('t', {}, [text])
  const symbol = element('sym', { font: format.symbol.font, char: format.symbol.code.toString(16) })
  return element(
    'symbols',
    {},
    Array.from(text, () => symbol),
  )
}

/** Undefined for a text field, whose result is in the text, and for a hyperlink, which keeps its address here. */
function formFieldAt(data: Buffer, offset: number): XmlElement | undefined {
  const cursor = new Cursor(data, offset + 68)
  if (cursor.left < 10 || cursor.number(4) !== 0xffffffff) return undefined
  const flags = cursor.take(6).readUInt16LE(0)
  const [kind, stated] = [flags & 3, (flags >> 2) & 31]
  if (kind === 0) return undefined
  const skipText = (): string => cursor.text(cursor.number(2) + 1)
  skipText()
  const usual = cursor.number(2)
  if (kind === 1) return formField(stated, usual)
  // Its format, two help texts and two macros.
  Array.from({ length: 5 }, skipText)
  const length = cursor.take(6).readUInt16LE(2)
  const entries = Array.from({ length }, () => cursor.text(cursor.number(2)))
  return formField(stated, usual, entries)
}

/** Word's tables list positions, and then a record for each but the last. */
function positionsIn(table: Buffer, recordBytes: number): number[] {
  const length = table.length === 0 ? 0 : Math.floor((table.length - 4) / (4 + recordBytes)) + 1
  return Array.from({ length }, (_, index) => table.readUInt32LE(index * 4))
}

/** Formatting is kept in pages, each of which lists ranges of bytes and ends with their number. */
function rangesIn(main: Buffer, pages: Buffer, kind: 'character' | 'paragraph'): Range[] {
  const edges = positionsIn(pages, 4)
  const numbers = new Set(edges.slice(1).map((_, index) => pages.readUInt32LE((edges.length + index) * 4) & 0x3fffff))
  return [...numbers].flatMap((number) => {
    const page = new Cursor(main, number * PAGE_BYTES).take(PAGE_BYTES)
    const length = page.readUInt8(PAGE_BYTES - 1)
    return Array.from({ length }, (_, index) => {
      const cursor = new Cursor(page, page.readUInt8((length + 1) * 4 + index * (kind === 'character' ? 1 : 13)) * 2)
      const storedLength = (): number => {
        const size = cursor.number(1)
        return kind === 'character' ? size : size === 0 ? cursor.number(1) * 2 : size * 2 - 1
      }
      const stored = cursor.offset === 0 ? NONE : cursor.take(storedLength())
      return { start: page.readUInt32LE(index * 4), end: page.readUInt32LE(index * 4 + 4), stored }
    })
  })
}

/** The text lies in pieces, of one or two bytes a character, which a table puts in order. */
function stretchesOf(main: Buffer, table: Buffer, characters: Range[], paragraphs: Range[]): Stretch[] {
  const cursor = new Cursor(table)
  // A fast save keeps the formatting that it changed beside the pieces.
  const changes: Buffer[] = []
  while (cursor.number(1) === 1) changes.push(cursor.take(cursor.number(2)))
  const pieces = cursor.take(cursor.number(4))
  const positions = positionsIn(pieces, 8)
  const count = createTextMeter()
  const stretches: Stretch[] = []
  for (const [index, first] of positions.slice(0, -1).entries()) {
    const piece = pieces.subarray(positions.length * 4 + index * 8)
    const width = piece.readUInt32LE(2) & 0x40000000 ? 1 : 2
    const start = ((piece.readUInt32LE(2) & 0x3fffffff) * width) >>> 1
    const bytes = new Cursor(main, start).take(((positions[index + 1] ?? first) - first) * width)
    const change = piece.readUInt16LE(6) & 1 ? changes[piece.readUInt16LE(6) >> 1] : undefined
    count(bytes.length / width)
    const text = width === 1 ? new TextDecoder('windows-1252').decode(bytes) : bytes.toString('utf16le')
    for (let at = 0; at < text.length;) {
      const offset = start + at * width
      const range = rangeAt(characters, offset)
      const end = range ? at + Math.ceil((range.end - offset) / width) : text.length
      const character = Buffer.concat([range?.stored ?? NONE, change ?? NONE])
      // oxlint-disable-next-line no-control-regex -- they mark paragraphs, cells and fields
      for (const part of text.slice(at, end).matchAll(/[\0-\x1F]|[ -~]+|[^\0-~]+/g)) {
        const paragraph = rangeAt(paragraphs, offset + part.index * width)?.stored ?? NONE
        stretches.push({ position: first + at + part.index, text: part[0], character, paragraph })
      }
      at = end
    }
  }
  return stretches
}

function rangeAt(ranges: readonly Range[], offset: number): Range | undefined {
  const range = ranges[firstWhere(ranges, ({ end }) => end > offset)]
  return range && range.start <= offset && offset < range.end ? range : undefined
}

/** In a list whose items fail the test up to some point, and pass it from there. */
function firstWhere<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length]
  while (low < high) {
    const middle = (low + high) >> 1
    const item = items[middle]
    if (item !== undefined && passes(item)) high = middle
    else low = middle + 1
  }
  return low
}
