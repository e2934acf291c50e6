import type { HiddenContent } from '../../hidden'
import { rowBlock, type DraftBlock, type Run } from '../../reader'
import { runsAcross, wordsOf } from '../../structure/spans'
import { parsePage } from './parse'
import { dropUnseen, type LinkedSheets } from './unseen'

const BLOCK =
  /^(?:p|div|section|article|main|aside|header|footer|nav|blockquote|figure|figcaption|[uod]l|li|d[td]|h[1-6]|hr|pre|table|caption|tr|t[dh]|address|center|details|summary|form|fieldset)$/
const WIDEST_SPAN = 50
/** A cell with more than this is a column of the page, not a value. */
const LONGEST_CELL = 1000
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

/** A block, with the share of its text that is links. */
export interface PageBlock extends DraftBlock {
  linked: number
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

  function flush(kind: DraftBlock['kind']): void {
    if (runs.length === 0) return
    const linked = lengthOf(runs.filter(({ link }) => link !== undefined)) / Math.max(1, lengthOf(runs))
    for (const paragraph of paragraphsOf(runs)) {
      const words = wordsOf(paragraph)
      const text = words.text.replace(/\s+/g, ' ').trim()
      if (text === '') continue
      const own = kind === 'paragraph' && number !== null ? 'item' : kind
      blocks.push({ ...words, ...role, kind: own, text: (number ?? '') + text, linked })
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
    if (tag === 'pre') return void blocks.push({ kind: 'code', text: codeOf(node), linked: 0 })
    if (tag === 'table' && isData(node)) return rowsOf(node).forEach((row) => blocks.push(row))
    const own = /^h\d$/.test(tag) ? 'heading' : node.hasAttribute(REFERENCE_MARK) ? 'reference' : kind
    const outer = role
    if (/^h\d$/.test(tag)) role = { level: Number(tag[1]) }
    if (tag === 'figcaption') role = { isCaption: !node.parentElement?.querySelector('table, pre, blockquote') }
    // Numbers stay, since prose refers to them; bullets are markup.
    let position = tag === 'ol' ? Number.parseInt(node.getAttribute('start') ?? '') || 1 : null
    for (const child of node.childNodes) {
      if (isElement(child) && tagOf(child) === 'li') number = position === null ? (number ?? '') : `${position++}. `
      visit(child, own, formatting)
    }
    flush(own)
    role = outer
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
  return pre.textContent
}

function cellsOf(row: Element): Element[] {
  return [...row.children].filter((cell) => /^t[dh]$/.test(tagOf(cell)))
}

/** Older sites lay out the whole page with tables. */
function isData(table: Element): boolean {
  if (table.getAttribute('role') === 'presentation' || table.querySelector('table, h1, h2, pre')) return false
  const rows = [...table.querySelectorAll('tr')].map(cellsOf)
  const isGrid = rows.length > 1 && rows.some((cells) => cells.length > 1)
  const hasShortCells = rows.flat().every((cell) => cell.textContent.replace(/\s+/g, ' ').length <= LONGEST_CELL)
  return isGrid && (hasShortCells || table.querySelector('th') !== null)
}

/** A cell that spans rows is repeated in each, so that every row can be quoted alone. */
function rowsOf(table: Element): PageBlock[] {
  const caption = table.querySelector('caption')
  const carried = new Map<number, { blocks: DraftBlock[] | null; rows: number }>()
  const rows = [...table.querySelectorAll('tr')].map((row, index): PageBlock => {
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
      for (let column = 0; column < spanOf(cell, 'colspan'); column++) {
        const own = column === 0 ? blocksOf(cell) : null
        carried.set(columns.length, { blocks: own, rows: spanOf(cell, 'rowspan') - 1 })
        columns.push(own)
      }
    }
    carryOver()
    const isLabels = cells.every((cell) => tagOf(cell) === 'th' || cell.textContent.trim() === '')
    const isHeader = row.closest('thead') !== null || (isLabels && (cells.length > 1 || index === 0))
    const texts = columns.map((blocks) => blocks && blocks.map(({ text }) => text).join(' '))
    const runs = runsAcross(columns.flatMap((blocks) => blocks ?? []))
    return { ...rowBlock(texts, isHeader), runs, opensTable: index === 0, linked: 0 }
  })
  return [...(caption ? blocksOf(caption) : []), ...rows]
}

function spanOf(cell: Element, attribute: string): number {
  return Math.min(WIDEST_SPAN, Math.max(1, Number.parseInt(cell.getAttribute(attribute) ?? '') || 1))
}

/** All that is visible in HTML that has no site around it, such as a chapter or a message. */
export function wholeTextOf(html: string, hidden: HiddenContent, linked?: LinkedSheets): DraftBlock[] {
  const page = parsePage(html, linked !== undefined)
  dropUnseen(page, hidden, linked)
  return blocksOf(page.body)
}
