import type { HiddenContent } from '../../hidden'
import { createTextMeter } from '../../limits'
import { rowBlock, type DraftBlock, type Run } from '../../reader'
import { joinRuns, runsAcross, wordsOf } from '../../structure/spans'
import { numeral } from '../numerals'
import { countOf } from '../xml/tree'
import { parsePage } from './parse'
import { dropUnseen, type LinkedSheets } from './unseen'

const BLOCK =
  /^(?:p|div|section|article|main|aside|header|footer|nav|blockquote|figure|figcaption|[uod]l|li|d[td]|h[1-6]|hr|pre|table|caption|tr|t[dh]|address|center|details|summary|form|fieldset)$/
const WIDEST_SPAN = 50
/** A cell with more than this is a column of the page, not a value. */
const LONGEST_CELL = 1000
const RICH_CONTENT = 'table, h1, h2, pre'
const FOOTNOTE_MARK = /^\W*(?:\d{1,3}(?:\W+\d{1,3})*|[a-z*†‡]|note \d+)\W*$/
const ROLES = new Map<string, Run['role']>([
  ['strong', 'strong'],
  ['b', 'strong'],
  ['em', 'emphasis'],
  ['i', 'emphasis'],
  ['code', 'code'],
])

/** Marks the entries of a reference list. It is an attribute, since Readability moves and renames elements. */
export const REFERENCE_MARK = 'data-footnote-reference'
/** Marks a site's menus and the like, in a page that is read whole. */
export const FURNITURE_MARK = 'data-footnote-furniture'
/** Marks what a message quotes. */
export const QUOTE_MARK = 'data-footnote-quote'

export interface PageBlock extends DraftBlock {
  /** The share of its text that is links. */
  linked: number
  /** How many marked quotations it lies in. */
  depth?: number
  /** Its text, if line breaks divide it. */
  lines?: string[]
}

/** What text takes from the elements around it. */
type Formatting = Omit<Run, 'text'>

function isBlock(element: Element): boolean {
  return BLOCK.test(tagOf(element))
}

export function blocksOf(root: Element): PageBlock[] {
  const blocks: PageBlock[] = []
  let runs: Run[] = []
  /** What the next block opens with, if it starts an item of a list. */
  let number: string | null = null
  /** What the enclosing heading or caption says of its text. */
  let role: Pick<DraftBlock, 'level' | 'isCaption'> = {}
  let depth = 0

  function flush(kind: DraftBlock['kind']): void {
    if (runs.length === 0) return
    const linked = lengthOf(runs.filter(({ link }) => link !== undefined)) / Math.max(1, lengthOf(runs))
    for (const paragraph of paragraphsOf(runs)) {
      const words = wordsOf(paragraph)
      const text = words.text.replace(/\s+/g, ' ').trim()
      if (text === '') continue
      // An item's tick box may stand before its first paragraph.
      if (number !== null && /^[☐☒]$/.test(text)) {
        number += `${text} `
        continue
      }
      const own = kind === 'paragraph' && number !== null ? 'item' : kind
      const lines = words.text.includes('\n') ? words.text.split('\n') : undefined
      blocks.push({ ...words, ...role, kind: own, text: (number ?? '') + text, linked, depth, lines })
      number = null
    }
    runs = []
  }

  function visit(node: Node, kind: DraftBlock['kind'], formatting: Formatting): void {
    if (!isElement(node)) {
      const text = node.nodeType === node.TEXT_NODE ? (node.textContent ?? '').replace(/\s+/g, ' ') : ''
      if (text !== '' && (text !== ' ' || runs.length > 0)) runs.push({ ...formatting, text })
      return
    }
    const tag = tagOf(node)
    if (!isBlock(node)) return visitInline(node, kind, formatting)
    flush(kind)
    const isFurniture = kind === 'furniture' || node.hasAttribute(FURNITURE_MARK)
    if (tag === 'pre') return void blocks.push({ kind: 'code', text: codeOf(node), linked: 0, depth })
    if (tag === 'table' && !isFurniture && isData(node))
      return rowsOf(node).forEach((row) => blocks.push({ ...row, depth }))
    const named = /^h\d$/.test(tag) ? 'heading' : node.hasAttribute(REFERENCE_MARK) ? 'reference' : kind
    const own = isFurniture ? 'furniture' : named
    const quotes = node.hasAttribute(QUOTE_MARK) ? 1 : 0
    depth += quotes
    const outer = role
    if (own === 'heading' && /^h\d$/.test(tag)) role = { level: Number(tag[1]) }
    if (tag === 'figcaption') role = { isCaption: !node.parentElement?.querySelector('table, pre, blockquote') }
    // Numbers stay, since prose refers to them; bullets are markup.
    const labels = tag === 'ol' ? labelsIn(node) : null
    for (const child of node.childNodes) {
      if (isElement(child) && tagOf(child) === 'li') number = labels?.get(child) ?? number ?? ''
      visit(child, own, formatting)
    }
    flush(own)
    role = outer
    depth -= quotes
    if (tag === 'li') number = null
  }

  function visitInline(element: Element, kind: DraftBlock['kind'], outer: Formatting): void {
    const tag = tagOf(element)
    if (tag === 'br') runs.push({ ...outer, text: '\n' })
    if (tag === 'sup') {
      const marks = noteMarksIn(element, outer.link)
      if (marks) return marks.forEach((mark) => runs.push(mark))
      // Without a sign, 10<sup>6</sup> would read as 106.
      if (/^\s*[-−+]?\d/.test(element.textContent)) runs.push({ ...outer, text: '^' })
    }
    // Nor may 101<sub>2</sub> read as 1012.
    if (tag === 'sub' && /\d$/.test(runs.at(-1)?.text ?? '') && /^\d/.test(element.textContent))
      runs.push({ ...outer, text: '_' })
    const address = tag === 'a' ? element.getAttribute('href') : null
    // Many sites link each heading to itself.
    const isLink = address !== null && !(kind === 'heading' && address.startsWith('#'))
    const formatting = {
      link: isLink ? address : outer.link,
      role: ROLES.get(tag) ?? outer.role,
      isStruck: outer.isStruck || /^(?:del|s|strike)$/.test(tag),
    }
    const before = runs.length
    for (const child of element.childNodes) visit(child, kind, formatting)
    if (isLink && runs.length === before) runs.push({ ...formatting, text: '' })
  }

  for (const child of root.childNodes) visit(child, 'paragraph', {})
  flush('paragraph')
  return blocks
}

/** Each item's number, as a browser shows it. */
function labelsIn(list: Element): Map<Element, string> {
  const stated = (element: Element, name: string): number | undefined => {
    const value = Number.parseInt(element.getAttribute(name) ?? '')
    return Number.isNaN(value) ? undefined : value
  }
  const items = [...list.children].filter((child) => tagOf(child) === 'li')
  const step = list.hasAttribute('reversed') ? -1 : 1
  let position = (stated(list, 'start') ?? (step < 0 ? items.length : 1)) - step
  return new Map(
    items.map((item) => {
      position = stated(item, 'value') ?? position + step
      return [item, `${numeral(position, list.getAttribute('type') ?? undefined)}. `]
    }),
  )
}

function lengthOf(runs: readonly Run[]): number {
  return runs.reduce((sum, { text }) => sum + text.replace(/\s/g, '').length, 0)
}

/** One line break is a wrapped line; two end a paragraph. */
function paragraphsOf(runs: readonly Run[]): Run[][] {
  const paragraphs: Run[][] = [[]]
  let followsBreak = false
  for (const run of runs) {
    if (run.text === '\n' && followsBreak) paragraphs.push([])
    else paragraphs.at(-1)?.push(run)
    if (run.text !== ' ' && run.text !== '') followsBreak = run.text === '\n'
  }
  return paragraphs
}

/** Null for raised text that refers to no note, such as a power. */
function noteMarksIn(raised: Element, outerLink: string | undefined): Run[] | null {
  const text = raised.textContent.trim()
  if (!FOOTNOTE_MARK.test(text)) return null
  const links = [...raised.querySelectorAll('a')]
  if (links.length === 0 && outerLink === undefined && !text.startsWith('[')) return null
  return (links.length > 1 ? links : [raised]).map((element, index) => ({
    text: '',
    link: links[index]?.getAttribute('href') ?? outerLink,
    mark: { label: element.textContent.replace(/^[\s[(]+|[\s\]),]+$/g, '') },
  }))
}

function isElement(node: Node): node is Element {
  return node.nodeType === node.ELEMENT_NODE
}

/** Readability makes elements with upper-case names. */
function tagOf(element: Element): string {
  return element.localName.toLowerCase()
}

function codeOf(pre: Element): string {
  for (const lineBreak of pre.querySelectorAll('br')) lineBreak.replaceWith('\n')
  for (const struck of pre.querySelectorAll('s'))
    if (!struck.firstElementChild) struck.replaceWith(joinRuns([{ text: struck.textContent, isStruck: true }]))
  return pre.textContent
}

function cellsOf(row: Element): Element[] {
  return [...row.children].filter((cell) => /^t[dh]$/.test(tagOf(cell)))
}

/** Without the rows of tables in its cells. */
function rowElementsOf(parent: Element): Element[] {
  return [...parent.children].flatMap((child) =>
    tagOf(child) === 'tr' ? child : /^(?:table|caption)$/.test(tagOf(child)) ? [] : rowElementsOf(child),
  )
}

/** Older sites, and most mail, lay out the whole page with tables. */
function isData(table: Element): boolean {
  if (table.getAttribute('role') === 'presentation') return false
  const rows = rowElementsOf(table).map(cellsOf)
  if (rows.length < 2 || !rows.some((cells) => cells.length > 1)) return false
  const hasShortCells = (): boolean =>
    rows.flat().every((cell) => cell.textContent.replace(/\s+/g, ' ').length <= LONGEST_CELL)
  if (!table.querySelector(RICH_CONTENT)) return table.querySelector('th') !== null || hasShortCells()
  const isPlain = (cells: Element[]): boolean => cells.every((cell) => !cell.querySelector(RICH_CONTENT))
  const [first = []] = rows
  const hasHeader = first.length > 0 && first.every((cell) => tagOf(cell) === 'th') && isPlain(first)
  const isMostlyPlain = rows.filter((cells) => cells.length > 1 && isPlain(cells)).length > rows.length / 2
  return !table.querySelector('h1') && (hasHeader || isMostlyPlain) && hasShortCells()
}

/** The items of a list and the cells of an inner table are kept apart, so that their figures do not run together. */
function cellTextOf(blocks: readonly DraftBlock[]): string {
  return blocks
    .map(({ kind, text, cells }, index) => {
      const own = cells ? cells.filter(Boolean).join(', ') : text
      const next = blocks[index + 1]
      return next && (cells || kind === 'item') && !/[.,;:]$/.test(own) ? `${own};` : own
    })
    .join(' ')
}

/** A cell that spans rows is repeated in each, so that every row can be quoted alone. */
function rowsOf(table: Element): PageBlock[] {
  const caption = [...table.children].find((child) => tagOf(child) === 'caption')
  const carried = new Map<number, { blocks: DraftBlock[] | null; rows: number }>()
  const count = createTextMeter()
  const rows = rowElementsOf(table).map((row, index): PageBlock => {
    const columns: (DraftBlock[] | null)[] = []
    const carryOver = (): void => {
      for (let above = carried.get(columns.length); above?.rows; above = carried.get(columns.length)) {
        above.rows--
        columns.push(above.blocks)
      }
    }
    const cells = cellsOf(row)
    for (const cell of cells) {
      carryOver()
      for (let column = 0; column < Math.min(spanOf(cell, 'colspan'), WIDEST_SPAN); column++) {
        const own = column === 0 ? blocksOf(cell) : null
        carried.set(columns.length, { blocks: own, rows: spanOf(cell, 'rowspan') - 1 })
        columns.push(own)
      }
    }
    carryOver()
    const isLabels = cells.every((cell) => tagOf(cell) === 'th' || cell.textContent.trim() === '')
    const isHeader = row.closest('thead') !== null || (isLabels && (cells.length > 1 || index === 0))
    const texts = columns.map((blocks) => blocks && cellTextOf(blocks))
    for (const text of texts) count((text?.length ?? 0) + 1)
    const runs = runsAcross(columns.flatMap((blocks) => blocks ?? []))
    return { ...rowBlock(texts, isHeader), runs, opensTable: index === 0, linked: 0 }
  })
  return [...(caption ? blocksOf(caption) : []), ...rows]
}

function spanOf(cell: Element, attribute: string): number {
  return countOf(cell.getAttribute(attribute) ?? undefined)
}

/** All that is visible in HTML that has no site around it, such as a chapter. */
export function wholeTextOf(html: string, hidden: HiddenContent, linked?: LinkedSheets): DraftBlock[] {
  const page = parsePage(html, linked !== undefined)
  dropUnseen(page, hidden, linked)
  return blocksOf(page.body)
}
