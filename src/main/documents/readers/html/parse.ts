import { isUtf8 } from 'node:buffer'
// This build is one file, and does not look for a canvas addon.
import { parseHTML } from 'linkedom/worker'
import { decodeText } from '../../decode'
import { decodeAs } from '../../decode-as'
import { detectUtf16 } from '../../utf16'

const DECLARED_CHARSET = /<meta\s[^<>]*charset\s*=\s*["']?([\w:.-]+)|<\?xml\s[^<>]*encoding=["']([\w:.-]+)/i
/** Browsers look at the first kilobyte, but start again if they meet a declaration later. */
const CHARSET_WITHIN_BYTES = 16 * 1024
const DEEPEST = 60
const FRAME_TAG = /<\/?(?:html|head|body)(?:\s[^<>]*)?>|<!doctype[^<>]*>|<\?xml[^<>]*>/gi

/** The whole page, its head's elements included, in the body of a document. */
export function parsePage(bytes: Uint8Array): Document {
  // linkedom does not mend a missing, repeated or early-closed body as a browser does.
  const content = decodePage(bytes).replace(FRAME_TAG, '')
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

/** A saved page often keeps the declaration of its original, so bytes that are plainly Unicode are taken as that. */
function decodePage(bytes: Uint8Array): string {
  const declared = DECLARED_CHARSET.exec(Buffer.from(bytes.subarray(0, CHARSET_WITHIN_BYTES)).toString('latin1'))
  const charset = declared?.[1] ?? declared?.[2] ?? 'utf-8'
  const isUnicode = detectUtf16(bytes) || (isUtf8(bytes) && !/^iso-2022/i.test(charset))
  if (isUnicode || /^utf/i.test(charset)) return decodeText(bytes)
  try {
    return decodeAs(charset, bytes)
  } catch {
    return decodeText(bytes)
  }
}
