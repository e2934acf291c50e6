import type { HiddenContent } from '../../hidden'
import { createTextMeter, type Meter } from '../../limits'
import type { Draft, DraftBlock } from '../../reader'
import { joinRuns } from '../runs'
import { tableBlocks, type CellBlocks } from '../table'
import type { Archive } from '../zip/archive'
import { childAt, childrenOf, countOf, findAll, type XmlElement } from '../zip/xml'
import { numberingOf, type Numbering } from './docx-numbering'
import { runsOf, wordsIn } from './docx-runs'
import { stylesOf, type Styles } from './docx-styles'
import { graphicBlocks } from './drawing'
import { isOn, shownChildrenOf } from './markup'
import { openPackage } from './package'
import type { Part } from './part'

/** Word's own limit is 63. */
const WIDEST_SPAN = 64

interface Context {
  main: Part
  styles: Styles
  numbering: Numbering
  /** By the name and id of the element that refers to each. A note leaves once it is read. */
  notes: Map<string, XmlElement>
  notesRead: Map<string, number>
  titles: string[]
  count: Meter
  hidden: HiddenContent
}

/** `parse` gives the XML of the body and of the notes. */
export function read(
  archive: Archive,
  hidden: HiddenContent,
  parse: (part: Part) => XmlElement = (part) => part.parse(),
): Draft {
  const { main, title, ...declared } = openPackage(archive)
  const notes = ['footnote', 'endnote'].flatMap((kind) => childrenOf(main.related(`${kind}s`).map(parse)[0], kind))
  const context: Context = {
    main,
    styles: stylesOf(main.related('styles')[0]?.parse()),
    numbering: numberingOf(main.related('numbering')[0]?.parse()),
    notes: new Map(notes.map((note) => [`${note.name}Reference ${note.attributes.id}`, note])),
    notesRead: new Map(),
    titles: [],
    count: createTextMeter(),
    hidden,
  }
  const body = blocksIn(childAt(parse(main), 'body'), context)
  const margins = [...main.related('header'), ...main.related('footer')].flatMap((part) =>
    blocksIn(part.parse(), context).map(({ text }) => text),
  )
  const furniture = [...new Set(margins)].map((text): DraftBlock => ({ kind: 'furniture', text }))
  const opening = body[0]?.kind === 'heading' ? body[0].text : null
  // A file's properties outlive the document that it was copied from, so the printed title comes first.
  const shownTitle = context.titles[0] ?? title ?? opening
  const blocks = [...body, ...furniture]
  return { ok: true, format: 'docx', title: shownTitle, blocks, ...declared }
}

/** Notes and text boxes follow the paragraph that they hang on or, given `deferred`, are left there for later. */
function blocksIn(parent: XmlElement | undefined, context: Context, deferred?: XmlElement[]): DraftBlock[] {
  const carried: XmlElement[] = []
  return shownChildrenOf(parent).flatMap((element, index, siblings) => {
    if (/^(?:del|moveFrom|sdtPr)$/.test(element.name)) return []
    if (element.name === 'tbl') return tableOf(element, context)
    if (element.name !== 'p') return blocksIn(element, context, deferred)
    // Deleting a paragraph's end joins it to the next.
    const mark = childAt(element, 'pPr', 'rPr')
    const runsOn = (childAt(mark, 'del') ?? childAt(mark, 'moveFrom')) && siblings[index + 1]?.name === 'p'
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
  const { styles, numbering, titles, hidden } = context
  const properties = childAt(paragraph, 'pPr')
  const style = styles.nameOf(styles.valueOf(properties, 'pStyle'))
  const level = Number(styles.valueOf(properties, 'numPr', 'ilvl') ?? 0)
  const label = numbering(styles.valueOf(properties, 'numPr', 'numId'), level)
  const isHidden = isOn(styles.runValueIn(properties, 'vanish'))
  const words = joinRuns(runsOf(paragraph, { styles, hidden, anchored, isHidden }))
  if (words.trim() === '') return []
  if (style === 'title') titles.push(words)
  const isOutlined = Number(styles.valueOf(properties, 'outlineLvl')) < 9 && words.length < 200
  return [{ kind: isOutlined ? 'heading' : kindOf(style), text: `${label} ${words}`.trim() }]
}

function kindOf(style: string): DraftBlock['kind'] {
  if (/^(?:title|heading ?\d)$/.test(style)) return 'heading'
  if (/^toc ?\d$/.test(style)) return 'furniture'
  if (/^(?:source code|html preformatted)$/.test(style)) return 'code'
  return /^(?:endnote )?bibliography$/.test(style) ? 'reference' : 'paragraph'
}

function anchoredAt(anchor: XmlElement, context: Context): DraftBlock[] {
  if (anchor.name === 'txbxContent') return blocksIn(anchor, context)
  if (!anchor.name.endsWith('Reference')) return graphicBlocks(anchor, context.main, context.count)
  const key = `${anchor.name} ${anchor.attributes.id}`
  const note = context.notes.get(key)
  if (!context.notes.delete(key)) return []
  const number = (context.notesRead.get(anchor.name) ?? 0) + 1
  context.notesRead.set(anchor.name, number)
  return blocksIn(note, context).map((block, index) =>
    index ? block : { ...block, text: `[${number}] ${block.text}` },
  )
}

function tableOf(table: XmlElement, context: Context): DraftBlock[] {
  const anchored: XmlElement[] = []
  const grid: CellBlocks[][] = []
  for (const row of findAll(table, 'tr').filter((candidate) => !childAt(candidate, 'trPr', 'del'))) {
    const hiding = childAt(row, 'trPr', 'hidden')
    if (hiding && isOn(hiding.attributes.val ?? 'true') && context.hidden.leavesOutText(wordsIn(row))) continue
    const skipped = Number(childAt(row, 'trPr', 'gridBefore')?.attributes.val ?? 0)
    const cells = repeated([], skipped)
    for (const cell of findAll(row, 'tc')) {
      const merge = childAt(cell, 'tcPr', 'vMerge')
      const above = merge && merge.attributes.val !== 'restart' ? grid.at(-1)?.[cells.length] : undefined
      const span = countOf(childAt(cell, 'tcPr', 'gridSpan')?.attributes.val)
      cells.push(above ?? blocksIn(cell, context, anchored), ...repeated(null, span - 1))
    }
    grid.push(cells)
  }
  return [...tableBlocks(grid, context.count), ...anchored.flatMap((anchor) => anchoredAt(anchor, context))]
}

function repeated(cell: CellBlocks, count: number): CellBlocks[] {
  return Array.from({ length: Math.min(count, WIDEST_SPAN) }, () => cell)
}
