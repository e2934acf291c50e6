import { Parser } from 'htmlparser2'
// This build is one file, and does not look for a canvas addon.
import { parseHTML } from 'linkedom/worker'

const DEEPEST = 60
const FRAME_TAG = /<\/?(?:html|head|body)(?:\s[^<>]*)?>|<!doctype[^<>]*>|<\?xml[^<>]*>/gi
/** These serve a page's scripts and pictures. Nothing reads them, and each would be a node that every search passes. */
const UNREAD_ATTRIBUTE =
  /^(?:data-|on|aria-(?!hidden|modal))|^(?:srcset|sizes|alt|title|width|height|loading|target|tabindex)$/

/** The whole page, its head's elements included, in the body of a document. It has no comments and no drawings. */
export function parsePage(html: string): Document {
  const { document } = parseHTML('<!doctype html><html><head></head><body></body></html>')
  const { body } = document
  const open: Element[] = []
  let depthInDrawing = 0
  let isTooDeep = false
  let text = ''

  /** The parser reports a text in pieces, one on each side of every entity. */
  function flushText(): void {
    if (text !== '') (open.at(-1) ?? body).appendChild(document.createTextNode(text))
    text = ''
  }

  function openElement(tag: string, attributes: Record<string, string>): void {
    flushText()
    const element = document.createElement(tag)
    for (const [name, value] of Object.entries(attributes))
      if (!UNREAD_ATTRIBUTE.test(name)) element.setAttribute(name, value)
    open.push((open.at(-1) ?? body).appendChild(element))
    isTooDeep ||= open.length > DEEPEST
  }

  function closeElement(): void {
    flushText()
    open.pop()
  }

  const parser = new Parser({
    onopentag(tag, attributes) {
      if (depthInDrawing > 0 || tag === 'svg') depthInDrawing++
      else openElement(tag, attributes)
    },
    ontext(piece) {
      if (depthInDrawing === 0) text += piece
    },
    onclosetag() {
      if (depthInDrawing > 0) depthInDrawing--
      else closeElement()
    },
  })
  // The parser does not mend a missing, repeated or early-closed body as a browser does.
  parser.end(html.replace(FRAME_TAG, ''))
  flushText()
  if (isTooDeep) flattenBelow(body, DEEPEST)
  return document
}

/** Tags that are never closed nest without end, and reading takes time that grows steeply with depth. */
function flattenBelow(element: Element, levels: number): void {
  if (levels > 0) return [...element.children].forEach((child) => flattenBelow(child, levels - 1))
  for (let child = element.firstElementChild; child; child = child.nextElementSibling) {
    // Each keeps its opening text, and what follows that becomes its siblings.
    const nested = child.firstElementChild
    const rest: ChildNode[] = []
    for (let node: ChildNode | null = nested; node; node = node.nextSibling) rest.push(node)
    if (!child.matches('noscript, template, [hidden], [style*="none"]')) child.after(...rest)
  }
}

/** The length of an element's text, without its white space. */
export function lengthOf(element: Element): number {
  return element.textContent.replace(/\s+/g, '').length
}
