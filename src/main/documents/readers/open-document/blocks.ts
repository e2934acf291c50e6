import type { Meter } from '../../limits'
import type { DraftBlock } from '../../reader'
import { noteBlocks, wordsOf } from '../../structure/spans'
import { numeral } from '../numerals'
import { bulletLabel } from '../symbol-fonts'
import { tableBlocks, type CellBlocks } from '../tabular/table'
import type { Archive } from '../zip/archive'
import { childAt, childrenOf, countOf, findAll, textOf, type XmlElement } from '../xml/tree'
import { noteMarkOf, ownTextOf, runsOf, type RunContext } from './runs'
import { stylesOf } from './styles'

/** Deleted text is kept apart from the body, so leaving it out accepts the changes. */
const UNREAD = /^(?:tracked-changes|annotation|table-of-content|forms)$/
const FLOATING = /^(?:frame|custom-shape|g|rect|ellipse)$/
const WIDEST_REPEAT = 64

export interface Context extends RunContext {
  archive: Archive
  titles: string[]
  count: Meter
  /** Inside a table: where notes and text boxes wait for its end. */
  deferred?: XmlElement[]
  /** Inside a list: its style, and the labels of the items that lead here. */
  list?: { style: XmlElement | undefined; numerals: string[] }
  /** The last number of the latest list of each style. */
  reached?: Map<XmlElement | undefined, number>
}

export function blocksIn(parent: XmlElement | undefined, outer: Context): DraftBlock[] {
  const context = { ...outer, reached: outer.reached ?? new Map() }
  return childrenOf(parent).flatMap((element): DraftBlock[] => {
    if (UNREAD.test(element.name)) return []
    if (isHiddenSection(element) && context.hidden.leavesOutText(childrenOf(element).map(textOf).join(' '))) return []
    if (element.name === 'p' || element.name === 'h') return paragraphOf(element, context)
    if (element.name === 'image' && element.attributes.href) {
      const load = (): Uint8Array => context.archive.read(element.attributes.href ?? '')
      return [{ kind: 'paragraph', text: '', picture: { load } }]
    }
    if (element.name === 'list') return listOf(element, context)
    if (element.name === 'object') return chartOf(element, context)
    const text = ownTextOf(element, context)
    if (text !== undefined) return text.trim() ? [{ kind: 'paragraph', text }] : []
    return element.name === 'table'
      ? tableOf(element, inside(element, context))
      : blocksIn(element, inside(element, context))
  })
}

/** What lies behind a text box is not known. */
function inside({ name, attributes }: XmlElement, context: Context): Context {
  const look = context.styles.lookOf(attributes['style-name'], context.look)
  return { ...context, look: FLOATING.test(name) ? { ...look, background: undefined } : look }
}

/** A chart keeps its titles, and a table of the figures that it draws. Its styles are its own, and are not read. */
function chartOf(object: XmlElement, context: Context): DraftBlock[] {
  const chart = childAt(context.embedded(object), 'body', 'chart')
  return blocksIn(chart, {
    ...context,
    styles: stylesOf([]),
    look: { background: undefined },
    embedded: () => undefined,
  })
}

/** LibreOffice records what a section's condition last came to. */
function isHiddenSection({ name, attributes }: XmlElement): boolean {
  return name === 'section' && (attributes.display === 'none' || attributes['is-hidden'] === 'true')
}

function paragraphOf(paragraph: XmlElement, context: Context): DraftBlock[] {
  const anchored = context.deferred ?? []
  const { text: words, runs } = wordsOf(runsOf(paragraph, context, anchored))
  const text = words.trim()
  const isTitle = context.styles
    .chainOf(paragraph.attributes['style-name'])
    .some((style) => style.attributes.name === 'Title')
  if (isTitle && text) context.titles.push(text)
  const level = paragraph.name === 'h' ? countOf(paragraph.attributes['outline-level']) : undefined
  const own: DraftBlock[] = text ? [{ kind: isTitle || level ? 'heading' : 'paragraph', text, runs, level }] : []
  return context.deferred ? own : [...own, ...anchored.flatMap((anchor) => anchoredAt(anchor, context))]
}

function anchoredAt(anchor: XmlElement, context: Context): DraftBlock[] {
  const blocks = blocksIn(anchor, { ...inside(anchor, context), list: undefined })
  return anchor.name === 'note' || anchor.name === 'annotation' ? noteBlocks(blocks, noteMarkOf(anchor)) : blocks
}

/** Numbers stay, since prose refers to them; bullets are markup. */
function listOf(list: XmlElement, context: Context): DraftBlock[] {
  const style = context.styles.listStyle(list.attributes['style-name']) ?? context.list?.style
  const outer = context.list?.numerals ?? []
  const definition = childrenOf(style).find(({ attributes }) => countOf(attributes.level) === outer.length + 1)
  const level = definition?.attributes
  const box = bulletLabel(level?.['bullet-char'] ?? '', context.styles.fontIn(childAt(definition, 'text-properties')))
  const continues = list.attributes['continue-numbering'] === 'true' || 'continue-list' in list.attributes
  let number = (continues && outer.length === 0 && context.reached?.get(style)) || countOf(level?.['start-value']) - 1
  return childrenOf(list).flatMap((item) => {
    if (item.name === 'list-item') number = Number.parseInt(item.attributes['start-value'] ?? '') || number + 1
    if (outer.length === 0) context.reached?.set(style, number)
    const numerals = [...outer, numeral(number, level?.['num-format'])]
    const blocks = blocksIn(item, { ...context, list: { style, numerals } })
    const [first] = blocks
    if (!first || item.name !== 'list-item' || childrenOf(item)[0]?.name === 'list') return blocks
    if (first.kind === 'paragraph') first.kind = 'item'
    if (!level?.['num-format']) return box ? blocks.with(0, { ...first, text: `${box} ${first.text}` }) : blocks
    const shown = numerals.slice(-countOf(level['display-levels'])).join('.')
    const label = `${level['num-prefix'] ?? ''}${shown}${level['num-suffix'] ?? ''}`
    context.count(label.length)
    return blocks.with(0, { ...first, text: `${label} ${first.text}` })
  })
}

function tableOf(table: XmlElement, context: Context): DraftBlock[] {
  const deferred: XmlElement[] = []
  const grid: CellBlocks[][] = []
  const spanning = new Map<number, { blocks: DraftBlock[]; until: number }>()
  for (const row of findAll(table, 'table-row')) {
    const cells: CellBlocks[] = []
    for (const cell of childrenOf(row)) {
      const blocks =
        cell.name === 'table-cell'
          ? blocksIn(cell, { ...inside(cell, inside(row, context)), list: undefined, deferred })
          : null
      const until = grid.length + countOf(cell.attributes['number-rows-spanned'])
      if (blocks) spanning.set(cells.length, { blocks, until })
      for (let left = Math.min(countOf(cell.attributes['number-columns-repeated']), WIDEST_REPEAT); left > 0; left--) {
        const above = spanning.get(cells.length)
        cells.push(blocks ?? (above && above.until > grid.length ? above.blocks : null))
      }
    }
    grid.push(cells)
  }
  return [...tableBlocks(grid, context.count), ...deferred.flatMap((anchor) => anchoredAt(anchor, context))]
}
