import { type DraftBlock, rowBlock } from '../../reader'

const BLOCK =
  /^(?:p|div|section|article|main|aside|header|footer|nav|blockquote|figure|figcaption|[uod]l|li|d[td]|h[1-6]|hr|pre|table|caption|tr|t[dh]|address|center|details|summary|form|fieldset)$/
const WIDEST_SPAN = 50
/** A cell with more than this is a column of the page, not a value. */
const LONGEST_CELL = 1000
const FOOTNOTE_MARK = /^\W*(?:\d{1,3}(?:\W+\d{1,3})*|[a-z*†‡]|note \d+)\W*$/

/** Marks the entries of a reference list. It is an attribute, since Readability moves and renames elements. */
export const REFERENCE_MARK = 'data-footnote-reference'

/** A block, with the share of its text that is links. */
export interface PageBlock extends DraftBlock {
  linked: number
}

function isBlock(element: Element): boolean {
  return BLOCK.test(tagOf(element))
}

export function blocksOf(root: Element): PageBlock[] {
  const blocks: PageBlock[] = []
  let text = ''
  let linkedLength = 0
  let number = ''

  function flush(kind: DraftBlock['kind']): void {
    // One line break is a wrapped line; two end a paragraph.
    const parts = text.split(/\n\s*\n/).map((part) => part.replace(/\s+/g, ' ').trim())
    const linked = linkedLength / Math.max(1, text.replace(/\s+/g, '').length)
    for (const part of parts.filter(Boolean)) {
      blocks.push({ kind, text: number + part, linked })
      number = ''
    }
    text = ''
    linkedLength = 0
  }

  function visit(node: Node, kind: DraftBlock['kind'], isInLink: boolean): void {
    if (!isElement(node)) {
      const own = node.nodeType === node.TEXT_NODE ? (node.textContent ?? '') : ''
      text += own.replace(/[ \t\r\n]+/g, ' ')
      if (isInLink) linkedLength += own.replace(/\s+/g, '').length
      return
    }
    const tag = tagOf(node)
    if (!isBlock(node)) return visitInline(node, kind, isInLink)
    flush(kind)
    if (tag === 'pre') return void blocks.push({ kind: 'code', text: codeOf(node), linked: 0 })
    if (tag === 'table' && isData(node)) return rowsOf(node).forEach((row) => blocks.push(row))
    const own = /^h\d$/.test(tag) ? 'heading' : node.hasAttribute(REFERENCE_MARK) ? 'reference' : kind
    // Numbers stay, since prose refers to them; bullets are markup.
    let position = tag === 'ol' ? Number.parseInt(node.getAttribute('start') ?? '') || 1 : null
    for (const child of node.childNodes) {
      if (position !== null && isElement(child) && tagOf(child) === 'li') number = `${position++}. `
      visit(child, own, isInLink)
    }
    flush(own)
    if (tag === 'li') number = ''
  }

  function visitInline(element: Element, kind: DraftBlock['kind'], isInLink: boolean): void {
    const tag = tagOf(element)
    if (tag === 'br') text += '\n'
    if (tag === 'sup') {
      const raised = element.textContent.trim()
      if (FOOTNOTE_MARK.test(raised) && (element.querySelector('a') || isInLink || raised.startsWith('['))) return
      // Without a sign, 10<sup>6</sup> would read as 106.
      if (/^[-−+]?\d/.test(raised)) text += '^'
    }
    // Struck-out words must not be quoted as what the page says.
    const isStruck = /^(?:del|s|strike)$/.test(tag) && element.textContent.trim() !== ''
    if (isStruck) text += '[struck out: '
    const address = tag === 'a' ? element.getAttribute('href') : null
    // Many sites link each heading to itself.
    const isLink = address !== null && !(kind === 'heading' && address.startsWith('#'))
    for (const child of element.childNodes) visit(child, kind, isInLink || isLink)
    if (isStruck) text += ']'
  }

  for (const child of root.childNodes) visit(child, 'paragraph', false)
  flush('paragraph')
  return blocks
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
  const carried = new Map<number, { text: string | null; rows: number }>()
  const rows = [...table.querySelectorAll('tr')].map((row, index): PageBlock => {
    const texts: (string | null)[] = []
    const carryOver = (): void => {
      for (let above = carried.get(texts.length); above?.rows; above = carried.get(texts.length)) {
        above.rows--
        texts.push(above.text)
      }
    }
    const cells = cellsOf(row)
    for (const cell of cells) {
      carryOver()
      const text = blocksOf(cell)
        .map((block) => block.text)
        .join(' ')
      for (let column = 0; column < spanOf(cell, 'colspan'); column++) {
        const own = column === 0 ? text : null
        carried.set(texts.length, { text: own, rows: spanOf(cell, 'rowspan') - 1 })
        texts.push(own)
      }
    }
    carryOver()
    const isLabels = cells.every((cell) => tagOf(cell) === 'th' || cell.textContent.trim() === '')
    const isHeader = row.closest('thead') !== null || (isLabels && (cells.length > 1 || index === 0))
    return { ...rowBlock(texts, isHeader), opensTable: index === 0, linked: 0 }
  })
  return [...(caption ? blocksOf(caption) : []), ...rows]
}

function spanOf(cell: Element, attribute: string): number {
  return Math.min(WIDEST_SPAN, Math.max(1, Number.parseInt(cell.getAttribute(attribute) ?? '') || 1))
}
