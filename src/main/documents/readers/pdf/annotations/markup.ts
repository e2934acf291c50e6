import type { Rectangle } from '../../../rectangle'
import type { Matrix } from '../drawing'
import type { Page } from '../pdfium'
import { textOfGlyphs, type Glyph } from '../glyphs'
import { appearanceOf, fieldGlyphsOf, spreadOver, stringOf, withForm } from './fields'
import { isShown, linesOf, placeOf, withHandles } from './places'

const TYPE = { link: 2, freeText: 3, highlight: 9, underline: 10, squiggly: 11, stamp: 13, widget: 20 }
/** Sticky notes, text boxes, shapes, highlights, stamps, carets, ink and attachments. A pop-up only repeats its parent. */
const COMMENTS = new Set([1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17])
/** A damaged file's replies may form a loop. */
const DEEPEST_REPLY = 50

/** Something that lies over a page's own content, on the page as shown. */
export interface Markup {
  kind: 'link' | 'field' | 'typed' | 'highlight' | 'underline' | 'note'
  area: Rectangle
  /** Of a highlight or an underline: a rectangle for each line. */
  lines: Rectangle[]
  /** What a field or a typed-on note shows. */
  glyphs: Glyph[]
  /** A link's address, what is shown, or a comment and then its replies. */
  texts: string[]
  colour: string | null
}

/** Also gives a field or a note that was saved without an appearance one, so that it is drawn. */
export function markupOn(page: Page, shown: Matrix): Markup[] {
  return withHandles(page, (handles) => markupAmong(handles, page, shown))
}

function markupAmong(handles: readonly number[], page: Page, shown: Matrix): Markup[] {
  const { api } = page.pdfium
  const seen = handles.filter((handle) => isShown(page, handle))
  const found = new Map<number, Markup>()
  const readAll = (form: number): void => {
    for (const handle of seen) {
      const markup = markupOf(page, shown, handle, form)
      if (markup) found.set(handle, markup)
    }
  }
  if (seen.some((handle) => api.FPDFAnnot_GetSubtype(handle) === TYPE.widget)) withForm(page, readAll)
  else readAll(0)
  for (const [handle, reply] of found) {
    const parent = reply.kind === 'note' ? found.get(handles[startOfThread(page, handle)] ?? 0) : undefined
    if (!parent || parent === reply) continue
    // A typed-on note stays where it is, and its replies are a comment there.
    if (parent.glyphs.length > 0) reply.area = parent.area
    else if (found.delete(handle)) parent.texts.push(...reply.texts)
  }
  return [...found.values()].filter(({ kind, texts }) => kind !== 'note' || texts.length > 0)
}

function markupOf(page: Page, shown: Matrix, handle: number, form: number): Markup | null {
  const { pdfium, document } = page
  const { api } = pdfium
  const type = api.FPDFAnnot_GetSubtype(handle)
  const area = placeOf(page, shown, handle)
  if (!area) return null
  const plain = { area, lines: [], glyphs: [], colour: null }
  if (type === TYPE.link) {
    const action = api.FPDFLink_GetAction(api.FPDFAnnot_GetLink(handle))
    const link = pdfium.textFrom('utf8', (buffer, size) => api.FPDFAction_GetURIPath(document, action, buffer, size))
    return link === '' ? null : { ...plain, kind: 'link', texts: [link] }
  }
  if (type === TYPE.widget) {
    const { text, glyphs } = fieldGlyphsOf(page, shown, handle, form, area)
    return glyphs.length === 0 ? null : { ...plain, kind: 'field', glyphs, texts: [text] }
  }
  if (!COMMENTS.has(type)) return null
  const contents = stringOf(page, handle, 'Contents').trim()
  const colour = colourOf(page, handle)
  if (type === TYPE.freeText) {
    const drawn = appearanceOf(page, shown, handle, contents)
    const text = contents || textOfGlyphs(drawn)
    const glyphs = drawn.length > 0 ? drawn : spreadOver(text, area)
    return text === '' ? null : { ...plain, kind: 'typed', glyphs, texts: [text], colour }
  }
  const stamped = type === TYPE.stamp ? textOfGlyphs(appearanceOf(page, shown, handle)) : ''
  const texts = [...new Set([stamped, contents])].filter(Boolean)
  if (type < TYPE.highlight || type > TYPE.squiggly) return { ...plain, kind: 'note', texts, colour }
  const kind = type === TYPE.highlight ? 'highlight' : 'underline'
  return { ...plain, kind, lines: linesOf(page, shown, handle), texts, colour }
}

function colourOf({ pdfium }: Page, handle: number): string | null {
  const { api, scratch } = pdfium
  if (!api.EPDFAnnot_GetColor(handle, 0, scratch, scratch + 4, scratch + 8)) return null
  return `#${Buffer.from([0, 4, 8].map((offset) => pdfium.view().getUint32(scratch + offset, true))).toString('hex')}`
}

/** The index of the annotation that this one replies to, directly or not. Negative if it is no reply. */
function startOfThread({ pdfium, handle: page }: Page, handle: number): number {
  const { api } = pdfium
  const key = pdfium.string('IRT')
  const parents: number[] = []
  while (parents.length < DEEPEST_REPLY) {
    const parent = api.FPDFAnnot_GetLinkedAnnot(parents.at(-1) ?? handle, key)
    if (parent === 0) break
    parents.push(parent)
  }
  const index = api.FPDFPage_GetAnnotIndex(page, parents.at(-1) ?? 0)
  for (const parent of parents) api.FPDFPage_CloseAnnot(parent)
  return index
}
