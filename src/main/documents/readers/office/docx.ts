import type { HiddenContent } from '../../hidden'
import { createTextMeter, type Meter } from '../../limits'
import type { Draft, DraftBlock, Run } from '../../reader'
import { noteBlocks, wordsOf } from '../../structure/spans'
import { topFill, WHITE, type Colour } from '../colours'
import { tableBlocks, type CellBlocks } from '../tabular/table'
import type { Archive } from '../zip/archive'
import { childAt, childrenOf, countOf, findAll, type XmlElement } from '../xml/tree'
import { numberingOf, type Numbering } from './docx-numbering'
import { runsOf, wordsIn } from './docx-runs'
import { shadeOf, stylesOf, type Styles } from './docx-styles'
import { graphicBlocks } from './drawing'
import { isOn, shownChildrenOf, valueOf } from './markup'
import { openPackage, type Part } from './part'

/** Word's own limit is 63. */
const WIDEST_SPAN = 64
const NO_LIST = '0'
/** The ends of bookmarks and the like, which may stand between paragraphs. */
const RANGE_MARK = /(?:Start|End)$/

interface Context {
  /** The one being read, whose links and charts are its own. */
  part: Part | undefined
  styles: Styles
  numbering: Numbering
  /** By the name and id of the element that refers to each. A note leaves once it is read. */
  notes: Map<string, Held>
  bookmarks: Map<string, Run['mark'] | null>
  /** For footnotes and for endnotes, the number of each that has been referred to. */
  numbers: Partial<Record<string, Map<string, number>>>
  /** The colour behind the text. */
  background: Colour
  titles: string[]
  count: Meter
  hidden: HiddenContent
}

/** An element of a document, with the part that holds it if the file has parts. */
interface Held {
  element: XmlElement
  part?: Part
}

/** A document in Word's markup, into which the readers of DOC and RTF translate theirs. */
interface WordContent {
  body: Held
  /** Elements named `footnote`, `endnote` and `comment`. */
  notes: Held[]
  /** Headers and footers. */
  margins: Held[]
  styles?: XmlElement
  numbering?: XmlElement
  pageColour: Colour
  title?: string | null
}

export function read(archive: Archive, hidden: HiddenContent): Draft {
  const { main, title, ...declared } = openPackage(archive)
  const root = main.parse()
  const partsOf = (...types: string[]): Required<Held>[] =>
    types.flatMap((type) => main.related(type)).map((part) => ({ element: part.parse(), part }))
  const margins = partsOf('header', 'footer')
  const hasBackdrop = [root, ...margins.map(({ element }) => element)].some(liesBehindText)
  const content: WordContent = {
    body: { element: childAt(root, 'body') ?? root, part: main },
    notes: partsOf('footnotes', 'endnotes', 'comments').flatMap(({ element, part }) =>
      childrenOf(element).map((note) => ({ element: note, part })),
    ),
    margins,
    styles: main.related('styles')[0]?.parse(),
    numbering: main.related('numbering')[0]?.parse(),
    pageColour: hasBackdrop ? undefined : (childAt(root, 'background')?.attributes.color ?? WHITE),
    title,
  }
  return { ...wordDraft(content, hidden), format: 'docx', ...declared }
}

export function wordDraft(content: WordContent, hidden: HiddenContent): Draft {
  const context: Context = {
    part: content.body.part,
    styles: stylesOf(content.styles),
    numbering: numberingOf(content.numbering),
    notes: new Map(content.notes.map((note) => [`${note.element.name}Reference ${note.element.attributes.id}`, note])),
    bookmarks: new Map(),
    numbers: { footnoteReference: new Map(), endnoteReference: new Map() },
    background: content.pageColour,
    titles: [],
    count: createTextMeter(),
    hidden,
  }
  const body = blocksIn(content.body.element, context)
  const margins = content.margins.flatMap(({ element, part }) => blocksIn(element, { ...context, part }))
  const furniture = [...new Set(margins.map(({ text }) => text))].map((text): DraftBlock => ({
    kind: 'furniture',
    text,
  }))
  const first = body.find(({ picture }) => !picture)
  const opening = first?.kind === 'heading' ? first.text : null
  // A file's properties outlive the document that it was copied from, so the printed title comes first.
  return { ok: true, title: context.titles[0] ?? content.title ?? opening, blocks: [...body, ...furniture] }
}

/** Which text a floating picture or shape lies behind is known only once the pages are laid out. */
function liesBehindText(element: XmlElement): boolean {
  const { behindDoc, style } = element.attributes
  return isOn(behindDoc) || style?.includes('z-index:-') || childrenOf(element).some(liesBehindText)
}

/** Notes and text boxes follow the paragraph that they hang on or, given `deferred`, are left there for later. */
function blocksIn(parent: XmlElement | undefined, context: Context, deferred?: XmlElement[]): DraftBlock[] {
  const carried: XmlElement[] = []
  return shownChildrenOf(parent).flatMap((element, index, siblings) => {
    if (/^(?:del|moveFrom|sdtPr)$/.test(element.name)) return []
    if (element.name === 'tbl') return tableOf(element, context)
    if (element.name !== 'p') return blocksIn(element, context, deferred)
    // Deleting a paragraph's end joins it to the next. A drop cap is stored as a paragraph before its own.
    const mark = childAt(element, 'pPr', 'rPr')
    const frame = context.styles.settingOf(childAt(element, 'pPr'), 'framePr')
    const joinsNext =
      childAt(mark, 'del') ?? childAt(mark, 'moveFrom') ?? /^(?:drop|margin)$/.test(frame?.attributes.dropCap ?? '')
    const runsOn = joinsNext && siblings.find(({ name }, at) => at > index && !RANGE_MARK.test(name))?.name === 'p'
    if (runsOn) {
      for (const child of childrenOf(element)) if (child.name !== 'pPr') carried.push(child)
      return []
    }
    const paragraph = { ...element, children: [...carried.splice(0), ...element.children] }
    const anchored = deferred ?? []
    const blocks = paragraphOf(paragraph, context, anchored)
    return deferred ? blocks : [...blocks, ...anchored.flatMap((anchor) => anchoredAt(anchor, context))]
  })
}

function paragraphOf(paragraph: XmlElement, context: Context, anchored: XmlElement[]): DraftBlock[] {
  const { styles, numbering, titles } = context
  const properties = childAt(paragraph, 'pPr')
  const setting = (...path: string[]): string | undefined => valueOf(styles.settingOf(properties, ...path))
  const style = styles.nameOf(setting('pStyle'))
  const level = Number(setting('numPr', 'ilvl') ?? 0)
  const list = setting('numPr', 'numId') ?? NO_LIST
  const label = numbering(list, level)
  const background = topFill(shadeOf(styles.settingOf(properties, 'shd')), context.background)
  const markOf = (anchor: XmlElement): Run['mark'] => noteMarkOf(anchor, context)
  const { text: words, runs } = wordsOf(
    runsOf(paragraph, { ...context, markOf, fields: [], anchored, paragraph: properties, background }),
  )
  if (words.trim() === '') return []
  if (style === 'title') titles.push(words)
  const outlineLevel = Number.parseInt(setting('outlineLvl') ?? '') + 1
  const isOutlined = outlineLevel >= 1 && outlineLevel <= 9 && words.length < 200
  return [
    {
      kind: isOutlined ? 'heading' : kindOf(style, list !== NO_LIST),
      text: `${label} ${words}`.trim(),
      runs,
      level: isOutlined ? outlineLevel : Number(/^heading ?(\d)$/.exec(style)?.[1]) || undefined,
      isCaption: style === 'caption',
    },
  ]
}

function kindOf(style: string, isListed: boolean): DraftBlock['kind'] {
  if (/^(?:title|heading ?\d)$/.test(style)) return 'heading'
  if (/^toc ?\d$/.test(style)) return 'furniture'
  if (/^(?:source code|html preformatted)$/.test(style)) return 'code'
  return /^(?:endnote )?bibliography$/.test(style) ? 'reference' : isListed ? 'item' : 'paragraph'
}

function noteMarkOf({ name, attributes }: XmlElement, { numbers }: Context): Run['mark'] {
  const [given, note] = [numbers[name], `${name} ${attributes.id}`]
  given?.set(note, given.get(note) ?? given.size + 1)
  return given && { label: String(given.get(note)), note }
}

function anchoredAt(anchor: XmlElement, context: Context): DraftBlock[] {
  if (anchor.name === 'txbxContent') return blocksIn(anchor, { ...context, background: undefined })
  if (!anchor.name.endsWith('Reference')) return graphicBlocks(anchor, context, context.count)
  const key = `${anchor.name} ${anchor.attributes.id}`
  const found = context.notes.get(key)
  if (!found) return []
  context.notes.delete(key)
  return noteBlocks(blocksIn(found.element, { ...context, part: found.part }), noteMarkOf(anchor, context))
}

function tableOf(table: XmlElement, context: Context): DraftBlock[] {
  const anchored: XmlElement[] = []
  const grid: CellBlocks[][] = []
  const properties = childAt(table, 'tblPr')
  const behind = context.styles.shades(properties)
    ? undefined
    : topFill(shadeOf(childAt(properties, 'shd')), context.background)
  for (const row of findAll(table, 'tr').filter((candidate) => !childAt(candidate, 'trPr', 'del'))) {
    if (isOn(valueOf(childAt(row, 'trPr', 'hidden'))) && context.hidden.leavesOutText(wordsIn(row))) continue
    const skipped = Number(childAt(row, 'trPr', 'gridBefore')?.attributes.val ?? 0)
    const cells = repeated([], skipped)
    for (const cell of findAll(row, 'tc')) {
      const merge = childAt(cell, 'tcPr', 'vMerge')
      const above = merge && merge.attributes.val !== 'restart' ? grid.at(-1)?.[cells.length] : undefined
      const span = countOf(childAt(cell, 'tcPr', 'gridSpan')?.attributes.val)
      const background = topFill(shadeOf(childAt(cell, 'tcPr', 'shd')), shadeOf(childAt(row, 'tblPrEx', 'shd')), behind)
      cells.push(above ?? blocksIn(cell, { ...context, background }, anchored), ...repeated(null, span - 1))
    }
    grid.push(cells)
  }
  return [...tableBlocks(grid, context.count), ...anchored.flatMap((anchor) => anchoredAt(anchor, context))]
}

function repeated(cell: CellBlocks, count: number): CellBlocks[] {
  return Array.from({ length: Math.min(count, WIDEST_SPAN) }, () => cell)
}
