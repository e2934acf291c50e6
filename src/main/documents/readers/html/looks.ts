// Where a page shows something other than its bare text, these put that into words and plain tags.
import { DEEPEST_NESTING, tooDeep } from '../../limits'
import { formulaOf } from '../mathml'
import type { XmlElement } from '../xml/tree'
import type { Style } from './styles'

/** Wikipedia, KaTeX and MathJax draw a formula in pieces or as a picture, beside a hidden copy in MathML. */
const DRAWN_FORMULA = /(?<!\S)(?:mwe-math-element|katex|MathJax(?:_SVG|_CHTML)?)(?!\S)/
const TYPED_INPUT = /^(?:text|number|email|tel|url|date|time|datetime-local|month|week)$/
const DROP_CAP_CLASS = /drop-?_?cap|first-?letter|lettrine/i
/** With any quotation mark that opens its paragraph. */
const CAPITAL = /^\s*([“"‘'«„]?\p{Lu})(\s*)$/u
const LONGEST_GAP = 6

/** Leaves one copy of each formula: its MathML, or else its TeX. */
export function dropDrawnFormulas(page: Document): void {
  for (const element of page.querySelectorAll('math, script')) {
    if (element.localName === 'script') {
      if (element.getAttribute('type')?.startsWith('math/tex')) showSource(element)
      continue
    }
    let drawing = element.parentElement
    for (let up = 0; up < 3 && drawing && !DRAWN_FORMULA.test(classOf(drawing)); up++) drawing = drawing.parentElement
    if (!drawing || !DRAWN_FORMULA.test(classOf(drawing))) continue
    drawing.replaceWith(element)
    // MathJax 2 keeps its source beside what it drew.
    const source = (element.closest('[class*="MathJax"]') ?? element).nextElementSibling
    if (source?.matches('script[type^="math/"]')) source.removeAttribute('type')
  }
}

function showSource(script: Element): void {
  while (/MathJax/.test(classOf(script.previousElementSibling))) script.previousElementSibling?.remove()
  script.replaceWith(script.textContent)
}

export function writeOutFormula(math: Element): void {
  const formula = formulaOf(xmlOf(math, 0)) || (math.getAttribute('alttext') ?? '')
  const isStruck = math.querySelector('s') !== null
  const text = math.ownerDocument.createTextNode(math.getAttribute('display') === 'block' ? ` ${formula} ` : formula)
  math.replaceWith(text)
  if (isStruck) wrap(text, 's')
}

function xmlOf(element: Element, depth: number): XmlElement {
  if (depth > DEEPEST_NESTING) throw tooDeep()
  return {
    name: element.localName,
    attributes: Object.fromEntries(Array.from(element.attributes, ({ name, value }) => [name, value])),
    children: Array.from(element.childNodes, (node) =>
      node.nodeType === node.ELEMENT_NODE ? xmlOf(node as Element, depth + 1) : (node.textContent ?? ''),
    ),
  }
}

export function wrap(node: ChildNode, tag: string): void {
  const wrapper = (node.ownerDocument as Document).createElement(tag)
  node.replaceWith(wrapper)
  wrapper.appendChild(node)
}

/** What a tick box, a radio button or a filled field shows. Empty for a password, a button and the like. */
export function valueOf(field: Element): string {
  if (field.localName === 'textarea') return field.textContent
  if (field.localName === 'select') {
    const chosen = [...field.querySelectorAll('option[selected]')]
    const shown = chosen.length > 0 || field.hasAttribute('multiple') ? chosen : [field.querySelector('option')]
    return shown.map((option) => option?.textContent).join(', ')
  }
  if (isTickBox(field)) return field.hasAttribute('checked') ? '☒' : '☐'
  return TYPED_INPUT.test(field.getAttribute('type')?.toLowerCase() ?? 'text')
    ? (field.getAttribute('value') ?? '')
    : ''
}

/** One with a role of its own only opens a menu. */
export function isTickBox(field: Element): boolean {
  return /^(?:checkbox|radio)$/i.test(field.getAttribute('type') ?? '') && field.getAttribute('role') !== 'button'
}

/** Whether it is the large first letter of a paragraph, as text or as a picture. */
export function isDropCap(element: Element, styleOf: () => Style): boolean {
  if (element.localName === 'img') return CAPITAL.test(element.getAttribute('alt') ?? '')
  let only: ChildNode | null = element
  for (let depth = 0; depth < 3 && only?.firstChild; depth++)
    only = only.firstChild === only.lastChild ? only.firstChild : null
  if (only?.nodeType !== element.TEXT_NODE || !CAPITAL.test(only.textContent ?? '')) return false
  return DROP_CAP_CLASS.test(classOf(element)) || styleOf().float === 'left'
}

/** Moves the letter to the rest of its word. `countOf` says how often the page has a word. */
export function joinDropCap(cap: Element, countOf: (word: string) => number): void {
  const [, letter = '', inner = ''] = CAPITAL.exec(cap.getAttribute('alt') ?? cap.textContent) ?? []
  let gap = inner
  let rest: Node | null = nodeAfter(cap)
  for (let step = 0; rest && !(rest.nodeType === rest.TEXT_NODE && rest.textContent?.trim()); step++) {
    if (step > LONGEST_GAP || /^(?:t[dh]|li)$/i.test(rest.nodeName)) return
    if (rest.nodeType === rest.TEXT_NODE) gap += rest.textContent
    rest = rest.firstChild ?? nodeAfter(rest)
  }
  // In capitals, the opening words may go on from the letter. "The" starts anew.
  const [, space = '', end = ''] =
    /^(\s*)(['’]?(?:\p{Ll}+|(?![AI] )\p{Lu}+(?!\p{Ll})))/u.exec(rest?.textContent ?? '') ?? []
  // A book may print the whole word too, for readers without pictures.
  if (!rest || end === '' || (cap.localName === 'img' && end.startsWith(letter.slice(-1)))) return
  // "A" and "I" may be whole words. A typed space says so, but a line's end is only how the markup is laid out.
  const isSpaced = /^[ \u00A0]$/.test(gap + space)
  const isApart = gap + space !== '' || rest.parentNode !== cap.parentNode
  const isWord = /[AIOÀ]$/.test(letter) && !/^['’]/.test(end) && (isSpaced || (isApart && countOf(end) > 1))
  rest.textContent = letter + (isWord ? ' ' : '') + rest.textContent?.trimStart()
  cap.remove()
}

function nodeAfter(node: Node): Node | null {
  let outer: Node | null = node
  while (outer && !outer.nextSibling) outer = outer.parentNode
  return outer?.nextSibling ?? null
}

/** `getAttribute` would join an element's classes anew at each call. */
export function classOf(element: Element | null): string {
  return element?.getAttributeNode('class')?.value ?? ''
}
