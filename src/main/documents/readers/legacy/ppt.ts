import { splitBefore } from '@shared/lists'
import type { HiddenContent } from '../../hidden'
import { createTextMeter, DEEPEST_NESTING, tooDeep, type Meter } from '../../limits'
import type { Draft, DraftBlock, Run } from '../../reader'
import { wordsOf } from '../../structure/spans'
import type { ParseFailure } from '../../types'
import { NO_FILL, WHITE, type Colour } from '../colours'
import { frameWithin, slidesDraft, type Frame, type IsUnseen, type Shape, type Slide } from '../slides'
import { textInFonts } from '../symbol-fonts'
import { tableBlocks, type CellBlocks } from '../tabular/table'
import { colourAt, Cursor, ENCRYPTED, nameIn, tooOld, type Streams } from './binary'

const ENCRYPTION_TOKEN = 0xf3d1c4df
const TYPES = {
  slideAtom: 0x3ef,
  showSettings: 0x3f9,
  colourScheme: 0x7f0,
  font: 0xfb7,
  list: 0xff0,
  listEntry: 0x3f3,
  textReference: 0xf9e,
  textHeader: 0xf9f,
  wideText: 0xfa0,
  narrowText: 0xfa8,
  textStyles: 0xfa1,
  string: 0xfba,
  placeholder: 0xbc3,
  extension: 0x138b,
  comment: 0x2ee0,
  drawing: 0xf002,
  group: 0xf003,
  shape: 0xf004,
  groupFrame: 0xf009,
  options: 0xf00b,
  moreOptions: 0xf122,
  textBox: 0xf00d,
  frameInGroup: 0xf00f,
  frame: 0xf010,
}
const OPTIONS = {
  picture: 0x104,
  fillKind: 0x180,
  fillColour: 0x181,
  fillOpacity: 0x182,
  fillFlags: 0x1bf,
  table: 0x39f,
  flags: 0x3bf,
}
const LISTS = { slides: 0, masters: 1, notes: 2 }
const TITLES = new Set([0, 6])
const NOTES = 2
/** Date, number, footer and header. */
const FURNITURE = new Set([7, 8, 9, 10])
/** In the order in which they are stored: the bits that say that a paragraph has a setting, and its length. */
const PARAGRAPH_SETTINGS = [
  [0xf, 2],
  [0x80, 2],
  [0x10, 2],
  [0x40, 2],
  [0x20, 4],
  [0x800, 2],
  [0x1000, 2],
  [0x2000, 2],
  [0x4000, 2],
  [0x100, 2],
  [0x400, 2],
  [0x8000, 2],
] as const
const TAB_STOPS = 0x100000
const SETTINGS_AFTER_TABS = [0x10000, 0xe0000, 0x200000]

interface Item {
  type: number
  instance: number
  data: Buffer
  children: Item[]
}

/** A slide, a master or a page of notes, with the texts that the outline keeps for its placeholders. */
interface Page {
  id: number
  root: Item
  texts: Item[][]
}

interface Context {
  fonts: string[]
  /** The eight colours that the page refers to by number. */
  scheme: Buffer | undefined
  texts: Item[][]
  hidden: HiddenContent
  count: Meter
}

/** PowerPoint 97–2003, as [MS-PPT] describes it. */
export function read(streams: Streams, hidden: HiddenContent): Draft | ParseFailure {
  const [user, stream] = [streams('Current User'), streams('PowerPoint Document')]
  if (streams('Header').length > 0) return tooOld('PowerPoint', 'pptx')
  if (user.readUInt32LE(12) === ENCRYPTION_TOKEN) return ENCRYPTED
  const count = createTextMeter()
  const itemAt = (offset: number | undefined): Item => {
    if (offset === undefined) throw new Error('one of its slides is missing')
    return nextItem(new Cursor(stream, offset), 0, count)
  }
  // Each save adds what it changed, and points at the save before it.
  const offsets = new Map<number, number>()
  const latest = itemAt(user.readUInt32LE(16)).data
  for (
    let save: Buffer | undefined = latest;
    save;
    save = save.readUInt32LE(8) ? itemAt(save.readUInt32LE(8)).data : undefined
  ) {
    const cursor = new Cursor(itemAt(save.readUInt32LE(12)).data)
    while (cursor.left > 0) {
      const entry = cursor.number(4)
      count(entry >>> 20)
      for (let index = 0; index < entry >>> 20; index++) {
        const [id, offset] = [(entry & 0xfffff) + index, cursor.number(4)]
        if (!offsets.has(id)) offsets.set(id, offset)
      }
    }
  }
  const document = itemAt(offsets.get(latest.readUInt32LE(16)))
  const pagesOf = (instance: number): Page[] => {
    const list = findAll(document, TYPES.list).find((one) => one.instance === instance)
    return splitAt(list?.children ?? [], TYPES.listEntry).map(([entry, ...rest]) => ({
      id: entry.data.readUInt32LE(12),
      root: itemAt(offsets.get(entry.data.readUInt32LE(0))),
      texts: splitAt(rest, TYPES.textHeader),
    }))
  }
  const fonts = findAll(document, TYPES.font).map(({ data }) => nameIn(data.subarray(0, 64)))
  const [masters, notes] = [pagesOf(LISTS.masters), pagesOf(LISTS.notes)]
  const slides = pagesOf(LISTS.slides).map((page) => slideOf(page, masters, notes, { fonts, hidden, count }))
  return { ...slidesDraft(slides, hidden), format: 'ppt' }
}

function nextItem(cursor: Cursor, depth: number, count: Meter): Item {
  if (depth > DEEPEST_NESTING) throw tooDeep()
  count(8)
  const [kind, type] = [cursor.number(2), cursor.number(2)]
  const data = cursor.take(Math.min(cursor.number(4), depth > 0 ? cursor.left : Infinity))
  const children: Item[] = []
  const inner = new Cursor(data)
  if ((kind & 0xf) === 0xf || type === TYPES.extension || type === TYPES.textBox)
    while (inner.left >= 8) children.push(nextItem(inner, depth + 1, count))
  return { type, instance: kind >> 4, data, children }
}

function childOf(parent: Item | undefined, type: number): Item | undefined {
  return parent?.children.find((child) => child.type === type)
}

/** The outermost records of that type, in order. */
function findAll(parent: Item | undefined, type: number): Item[] {
  return parent?.children.flatMap((child) => (child.type === type ? child : findAll(child, type))) ?? []
}

/** Each record of that type, with those that follow it. */
function splitAt(items: readonly Item[], type: number): [Item, ...Item[]][] {
  return splitBefore(items, (item) => item.type === type).filter(([first]) => first.type === type)
}

function slideOf(page: Page, masters: Page[], notes: Page[], outer: Omit<Context, 'scheme' | 'texts'>): Slide {
  const atom = childOf(page.root, TYPES.slideAtom)?.data ?? Buffer.alloc(24)
  const master = masters.find(({ id }) => id === atom.readUInt32LE(12))
  const noted = notes.find(({ id }) => id === atom.readUInt32LE(16))
  const source = (followsMaster: number): Item | undefined => (atom.readUInt8(20) & followsMaster ? master : page)?.root
  const scheme = source(2)?.children.find(({ type, instance }) => type === TYPES.colourScheme && instance === 1)?.data
  const context = { ...outer, scheme, texts: page.texts }
  const background = childOf(findAll(source(4), TYPES.drawing)[0], TYPES.shape)
  const membersOn = (one: Page | undefined): Item[] => membersOf(findAll(one?.root, TYPES.group)[0])
  return {
    isHidden: ((childOf(page.root, TYPES.showSettings)?.data[10] ?? 0) & 4) > 0,
    background: background && fillOf(background, scheme),
    backdrop: membersOn(master)
      .filter((shape) => !findAll(shape, TYPES.placeholder)[0])
      .map((shape) => shapeOf(shape, context)),
    shapes: membersOn(page).map((shape) => shapeOf(shape, context)),
    notes: () =>
      membersOn(noted)
        .map((shape) => textRecordsOf(shape, noted?.texts ?? []))
        .filter((text) => text[0]?.data[0] === NOTES)
        .flatMap((text) => paragraphsOf(text, context)),
    comments: findAll(page.root, TYPES.comment).flatMap((comment) =>
      findAll(comment, TYPES.string).flatMap(({ instance, data }) => (instance === 1 ? data.toString('utf16le') : [])),
    ),
  }
}

/** A group's first shape describes the group itself. */
function membersOf(group: Item | undefined): Item[] {
  return group?.children.slice(1) ?? []
}

/** `toSlide` undoes the measures of the groups around it. */
function shapeOf(item: Item, context: Context, toSlide: (frame: Frame) => Frame = (frame) => frame): Shape {
  const own = (item.type === TYPES.group ? item.children[0] : item) ?? item
  const options = optionsOf(own)
  const frame = frameOf(childOf(own, TYPES.frame) ?? childOf(own, TYPES.frameInGroup))
  const inner = frameOf(childOf(own, TYPES.groupFrame))
  const fromGroup = frame && inner ? (one: Frame): Frame => toSlide(frameWithin(one, inner, frame)) : toSlide
  const members = item.type === TYPES.group ? membersOf(item).map((one) => shapeOf(one, context, fromGroup)) : undefined
  const isTable = members && ((options.get(OPTIONS.table) ?? 0) & 1) > 0
  const text = textRecordsOf(own, context.texts)
  const isFurniture = FURNITURE.has(findAll(own, TYPES.placeholder)[0]?.data[4] ?? 0)
  return {
    frame: frame && toSlide(frame),
    fill: members ? undefined : fillOf(own, context.scheme),
    role: isFurniture ? 'furniture' : TITLES.has(text[0]?.data[0] ?? -1) ? 'title' : undefined,
    isHidden: ((options.get(OPTIONS.flags) ?? 0) & 0x20002) === 0x20002,
    members: isTable ? undefined : members,
    // The slide's number and the date are stored as an asterisk.
    blocks: (isUnseen) =>
      isTable
        ? tableOf(members, context.count)
        : paragraphsOf(text, context, isUnseen).filter((block) => !isFurniture || block.text !== '*'),
  }
}

function frameOf(anchor: Item | undefined): Frame | undefined {
  if (!anchor) return undefined
  const width = anchor.data.length < 16 ? 2 : 4
  const [first = 0, second = 0, right = 0, bottom = 0] = [0, 1, 2, 3].map((at) =>
    anchor.data.readIntLE(at * width, width),
  )
  return anchor.type === TYPES.frame
    ? { x: [second, right], y: [first, bottom] }
    : { x: [first, right], y: [second, bottom] }
}

function optionsOf(shape: Item): Map<number, number> {
  const lists = shape.children.filter(({ type }) => type === TYPES.options || type === TYPES.moreOptions)
  return new Map(
    lists.flatMap(({ instance: length, data }) =>
      Array.from({ length }, (_, at): [number, number] => [
        data.readUInt16LE(at * 6) & 0x3fff,
        data.readUInt32LE(at * 6 + 2),
      ]),
    ),
  )
}

function fillOf(shape: Item, scheme: Buffer | undefined): Colour {
  const options = optionsOf(shape)
  if (options.has(OPTIONS.picture)) return undefined
  if (((options.get(OPTIONS.fillFlags) ?? 0) & 0x100010) === 0x100000) return NO_FILL
  const colour = options.get(OPTIONS.fillColour)
  if (options.get(OPTIONS.fillKind) || options.has(OPTIONS.fillOpacity)) return undefined
  // A placeholder may have its master's fill.
  if (colour === undefined) return findAll(shape, TYPES.placeholder)[0] ? undefined : WHITE
  if (colour >>> 24 === 8) return scheme && colourAt(scheme, (colour & 7) * 4)
  return colour >>> 24 < 8 ? colourAt(Buffer.from(Uint32Array.of(colour).buffer), 0) : undefined
}

/** A table is a group of boxes and lines. The edges of the boxes give its rows and columns. */
function tableOf(members: readonly Shape[], count: Meter): DraftBlock[] {
  const cells = members.flatMap(({ frame, blocks }) =>
    frame && frame.x[0] < frame.x[1] && frame.y[0] < frame.y[1] ? { frame, blocks: blocks(() => false) } : [],
  )
  const edgesOf = (axis: keyof Frame): number[] =>
    [...new Set(cells.map(({ frame }) => frame[axis][0]))].sort((a, b) => a - b)
  const [lefts, tops] = [edgesOf('x'), edgesOf('y')]
  count(lefts.length * tops.length)
  const grid = tops.map((top) => {
    const row = cells.filter(({ frame: { y } }) => y[0] <= top && top < y[1])
    return lefts.map((left): CellBlocks => {
      const cell = row.findLast(({ frame: { x } }) => x[0] <= left && left < x[1])
      return cell && cell.frame.x[0] < left ? null : (cell?.blocks ?? [])
    })
  })
  return tableBlocks(grid, count)
}

/** The first of them says what kind of text it is. */
function textRecordsOf(shape: Item, outline: readonly Item[][]): Item[] {
  const box = childOf(shape, TYPES.textBox)
  const reference = childOf(box, TYPES.textReference)
  return (reference ? outline[reference.data.readUInt32LE(0)] : splitAt(box?.children ?? [], TYPES.textHeader)[0]) ?? []
}

function paragraphsOf(records: readonly Item[], context: Context, isUnseen?: IsUnseen): DraftBlock[] {
  const dataOf = (type: number): Buffer | undefined => records.find((record) => record.type === type)?.data
  const text = dataOf(TYPES.wideText)?.toString('utf16le') ?? dataOf(TYPES.narrowText)?.toString('latin1') ?? ''
  context.count(text.length)
  const cursor = new Cursor(dataOf(TYPES.textStyles) ?? Buffer.alloc(0))
  for (let covered = 0; covered <= text.length && cursor.left > 0;) covered += skipParagraphStyle(cursor)
  const paragraphs: Run[][] = [[]]
  for (let start = 0; start < text.length;) {
    const { length, font, symbolFont, colour, isRaised }: CharacterStyle =
      cursor.left > 0 ? characterStyleAt(cursor, context) : { length: text.length }
    for (const [index, line] of text
      .slice(start, start + length)
      .split('\r')
      .entries()) {
      if (index > 0) paragraphs.push([])
      const isLeftOut = isUnseen?.(colour) && context.hidden.leavesOutText(line)
      paragraphs.at(-1)?.push({ text: isLeftOut ? ' ' : textInFonts(line, font, symbolFont), isRaised })
    }
    start += length
  }
  return paragraphs
    .map((runs): DraftBlock => ({ kind: 'paragraph', ...wordsOf(runs) }))
    .filter((block) => block.text.trim() !== '')
}

/** Gives the number of characters that it applies to. */
function skipParagraphStyle(cursor: Cursor): number {
  const [length, , stated] = [cursor.number(4), cursor.number(2), cursor.number(4)]
  for (const [bits, bytes] of PARAGRAPH_SETTINGS) if (stated & bits) cursor.take(bytes)
  if (stated & TAB_STOPS) cursor.take(cursor.number(2) * 4)
  for (const bits of SETTINGS_AFTER_TABS) if (stated & bits) cursor.take(2)
  return length
}

interface CharacterStyle {
  length: number
  font?: string
  symbolFont?: string
  colour?: Colour
  isRaised?: boolean
}

function characterStyleAt(cursor: Cursor, { fonts, scheme }: Context): CharacterStyle {
  const [length, stated] = [cursor.number(4), cursor.number(4)]
  const [, font, , , symbolFont] = [0xffff, 0x10000, 0x200000, 0x400000, 0x800000, 0x20000].map((bits) =>
    stated & bits ? fonts[cursor.number(2)] : undefined,
  )
  const ink = stated & 0x40000 ? cursor.take(4) : undefined
  const colour = ink && (ink[3] === 0xfe ? colourAt(ink, 0) : scheme && colourAt(scheme, ink.readUInt8(3) * 4))
  return { length, font, symbolFont, colour, isRaised: (stated & 0x80000) > 0 && cursor.take(2).readInt16LE() > 0 }
}
