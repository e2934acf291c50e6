import { Readability } from '@mozilla/readability'
import type { DraftBlock } from '../../reader'
import { blocksOf, type PageBlock, REFERENCE_MARK } from './blocks'
import { consentDialogsIn, dropClutter, withoutNotices } from './clutter'
import { lengthOf } from './parse'

const REFERENCE_LIST =
  '.references, .reflist, .ref-list, .bibliography, .ltx_bibliography, .c-article-references, .csl-bib-body, ' +
  '#references, #bibliography, [role="doc-bibliography"]'
const SITE_FURNITURE =
  'nav, aside, footer, form, [role="navigation"], [role="dialog"], [class*="cookie"], [id*="cookie"], ' +
  '[class*="sidebar"], [id*="sidebar"], [class*="footer"], [id*="footer"], [class*="comments"], [id*="comments"]'
/** A site's menus make far more of its text links than this. */
const MOST_LINKED = 0.02
/** Of the prose in a page's main part. */
const LEAST_KEPT = 0.4
/** Readability's time grows faster than the page, so a larger one is taken without it. */
const MOST_ELEMENTS = 40_000

/** The article of a site's page, or the whole of a document that has no site around it. */
export function mainTextOf(page: Document, title: string | null): DraftBlock[] {
  markReferences(page)
  for (const dialog of consentDialogsIn(page)) dialog.remove()
  if (standsAlone(page)) return blocksOf(page.body)
  dropClutter(page)
  const declared = declaredMainOf(page)
  const chosen = blocksOf(articleOf(page, title))
  // Where a page builder wraps each section in boxes of its own, Readability keeps only one of them.
  return withoutNotices(proseIn(chosen) < proseIn(declared) * LEAST_KEPT ? declared : chosen)
}

/** What the page itself calls its main part, unless that holds comments or teasers too. */
function declaredMainOf(page: Document): PageBlock[] {
  const main = page.querySelector('main, [role="main"]')
  const isMixed = main?.querySelector('[class*="comment"], [id*="comment"], aside')
  return main && !isMixed && main.querySelectorAll('article').length <= 1 ? blocksOf(main) : []
}

function proseIn(blocks: readonly PageBlock[]): number {
  return blocks.reduce((sum, { text, linked }) => sum + (text.length > 80 && linked < 0.3 ? text.length : 0), 0)
}

function markReferences(page: Document): void {
  for (const list of page.querySelectorAll(REFERENCE_LIST)) {
    for (const entry of list.querySelectorAll('li, .csl-entry')) entry.setAttribute(REFERENCE_MARK, '')
  }
}

/** A report or a data sheet saved as HTML, of which Readability would keep only the densest part. */
function standsAlone(page: Document): boolean {
  if (page.querySelector(SITE_FURNITURE)) return false
  const linked = [...page.querySelectorAll('a[href]:not([href^="#"])')].reduce((sum, link) => sum + lengthOf(link), 0)
  return linked <= lengthOf(page.body) * MOST_LINKED
}

function articleOf(page: Document, title: string | null): Element {
  if (page.querySelectorAll('*').length > MOST_ELEMENTS) return page.querySelector('main, [role="main"]') ?? page.body
  // Readability judges by ids, and would take a section on "related work" or "social effects" for a widget.
  for (const heading of page.querySelectorAll('h2, h3, h4, h5, h6')) {
    const slug = lettersOf(heading.textContent)
    for (const element of [heading, heading.parentElement, ...heading.children]) {
      const id = lettersOf(element?.getAttribute('id') ?? '')
      if (id === slug && !/^comments?$/.test(id)) element?.removeAttribute('id')
    }
  }
  // It drops the heading that repeats this.
  page.title = title ?? ''
  const reader = new Readability(page, {
    disableJSONLD: true,
    keepClasses: true,
    serializer: (node) => node as Element,
  })
  return reader.parse()?.content ?? page.body
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/\P{L}/gu, '')
}
