// This build is one file, and does not look for a canvas addon.
import { parseHTML } from 'linkedom/worker'

const DEEPEST = 60
const FRAME_TAG = /<\/?(?:html|head|body)(?:\s[^<>]*)?>|<!doctype[^<>]*>|<\?xml[^<>]*>/gi

/** The whole page, its head's elements included, in the body of a document. */
export function parsePage(html: string): Document {
  // linkedom does not mend a missing, repeated or early-closed body as a browser does.
  const content = html.replace(FRAME_TAG, '')
  const { document } = parseHTML(`<!doctype html><html><head></head><body>${content}</body></html>`)
  for (const element of document.querySelectorAll('*')) {
    for (const name of element.getAttributeNames()) {
      if (name !== name.toLowerCase()) element.setAttribute(name.toLowerCase(), element.getAttribute(name) ?? '')
    }
  }
  flattenBelow(document.body, DEEPEST)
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
    if (!child.matches('svg, noscript, template, [hidden], [style*="none"]')) child.after(...rest)
  }
}

/** The length of an element's text, without its white space. */
export function lengthOf(element: Element): number {
  return element.textContent.replace(/\s+/g, '').length
}
