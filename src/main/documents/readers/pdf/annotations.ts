import { unaccentedLetters } from '../../../text/folding'
import type { DraftBlock, Run } from '../../reader'
import { commentBlocks } from '../../structure/spans'
import { transform, type Matrix, type Point } from './drawing'
import type { Page } from './file'
import type { Glyph } from './glyphs'

const LINK = 2
/** Sticky notes, text boxes, shapes, highlights, stamps, carets and ink. A pop-up only repeats its parent's text. */
const COMMENTS = new Set([1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
/** The flags Hidden and NoView. */
const UNSEEN = 0x02 | 0x20
const GLYPHS_BEFORE = 60
/** How many of the letters before an annotation's words are used to find them, from the surest try to the last. */
const CONTEXTS = [24, 8, 0]
const SHORTEST_UNIQUE_WORDS = 6

/** A link that leads out of the file, or a comment. */
export interface Annotation {
  link?: string
  comment?: string
  /** The letters and digits that it covers, which are none where it is on a picture, and those just before them. */
  covered: string
  before: string
}

/** In the order of the page's text. */
export function annotationsOn(page: Page, glyphs: readonly Glyph[], shown: Matrix): Annotation[] {
  const { pdfium, handle } = page
  const { api, scratch } = pdfium
  const lettersOf = (start: number, end: number): string =>
    unaccentedLetters(glyphs.slice(Math.max(0, start), end).reduce((all, { text }) => all + text, ''))
  const found: (Annotation & { start: number })[] = []
  for (let index = 0, count = api.FPDFPage_GetAnnotCount(handle); index < count; index++) {
    const annotation = api.FPDFPage_GetAnnot(handle, index)
    const content = contentOf(page, annotation)
    if (content && api.FPDFAnnot_GetRect(annotation, scratch)) {
      const at = (field: number): number => pdfium.view().getFloat32(scratch + field * 4, true)
      const [start, end] = glyphsUnder(glyphs, transform(shown, at(0), at(1)), transform(shown, at(2), at(3)))
      found.push({ ...content, start, covered: lettersOf(start, end), before: lettersOf(start - GLYPHS_BEFORE, start) })
    }
    api.FPDFPage_CloseAnnot(annotation)
  }
  return found.sort((a, b) => a.start - b.start)
}

function contentOf({ pdfium, document }: Page, annotation: number): Pick<Annotation, 'link' | 'comment'> | null {
  const { api } = pdfium
  const type = api.FPDFAnnot_GetSubtype(annotation)
  if (type === LINK) {
    const action = api.FPDFLink_GetAction(api.FPDFAnnot_GetLink(annotation))
    const link = pdfium.textFrom('utf8', (buffer, size) => api.FPDFAction_GetURIPath(document, action, buffer, size))
    return link === '' ? null : { link }
  }
  if (!COMMENTS.has(type) || api.FPDFAnnot_GetFlags(annotation) & UNSEEN) return null
  const key = pdfium.string('Contents')
  const comment = pdfium.textFrom('utf16le', (buffer, size) =>
    api.FPDFAnnot_GetStringValue(annotation, key, buffer, size),
  )
  return comment === '' ? null : { comment }
}

/** The first stretch of glyphs between two corners or, with none there, the place after the last one to their left. */
function glyphsUnder(glyphs: readonly Glyph[], [x0, y0]: Point, [x1, y1]: Point): [start: number, end: number] {
  const isLevel = ({ y, style }: Glyph): boolean => (y - style.size / 4 - y0) * (y - style.size / 4 - y1) <= 0
  const isInside = (glyph: Glyph): boolean =>
    isLevel(glyph) && (glyph.x + glyph.width / 2 - x0) * (glyph.x + glyph.width / 2 - x1) <= 0
  const first = glyphs.findIndex(isInside)
  const start = first < 0 ? 1 + glyphs.findLastIndex((glyph) => isLevel(glyph) && glyph.x <= x0) : first
  const end = glyphs.findIndex((glyph, index) => index >= start && !isInside(glyph))
  return [start, end < 0 ? glyphs.length : end]
}

/** One page's blocks. Layout reorders and mends their text, so an annotation's words are found again by their letters. */
export function withAnnotations(
  number: number,
  blocks: DraftBlock[],
  annotations: readonly Annotation[],
): DraftBlock[] {
  if (annotations.length === 0) return blocks
  const commentsOf = ({ comment = '' }: Pick<Annotation, 'comment'>): DraftBlock[] =>
    commentBlocks(comment).map((own) => ({ ...own, page: number }))
  if (blocks.length === 0) return annotations.flatMap(commentsOf)
  const letters: { block: number; at: number }[] = []
  let page = ''
  for (const [block, { kind, text }] of blocks.entries()) {
    for (let at = 0; kind !== 'furniture' && at < text.length; at++) {
      const own = /[a-z\d]/i.test(text.charAt(at)) ? text.charAt(at) : unaccentedLetters(text.charAt(at))
      page += own
      while (letters.length < page.length) letters.push({ block, at })
    }
  }
  const links = blocks.map((): { start: number; end: number; link: string }[] => [])
  const comments = blocks.map((): DraftBlock[] => [])
  let from = 0
  for (const { link, comment, ...words } of annotations) {
    const start = findWords(page, words, from)
    if (start !== undefined) from = start + words.covered.length
    const [first, last] = start === undefined ? [] : [letters[start], letters[from - 1]]
    if (link && last) {
      const isOneBlock = words.covered !== '' && first?.block === last.block
      links[last.block]?.push({ start: isOneBlock ? first.at : last.at + 1, end: last.at + 1, link })
    }
    // A comment waits for the end of its table, and one on no words for the end of the page.
    let after = last?.block ?? blocks.length - 1
    while (blocks[after]?.cells && blocks[after + 1]?.cells) after++
    comments[after]?.push(...commentsOf({ comment }))
  }
  return blocks.flatMap((block, index) => {
    const runs: Run[] = []
    let done = 0
    for (const { start, end, link } of links[index]?.sort((a, b) => a.start - b.start) ?? []) {
      runs.push({ text: block.text.slice(done, start) }, { text: block.text.slice(Math.max(done, start), end), link })
      done = Math.max(done, end)
    }
    const linked = runs.length > 0 ? { ...block, runs: [...runs, { text: block.text.slice(done) }] } : block
    // Nothing may come between a paragraph and its rest on the next page.
    return (comments[index] ?? []).toSpliced(block.joint === undefined ? 0 : Infinity, 0, linked)
  })
}

function findWords(page: string, { covered, before }: Annotation, from: number): number | undefined {
  return CONTEXTS.flatMap((length) => {
    if (covered.length < SHORTEST_UNIQUE_WORDS && (length === 0 || covered + before === '')) return []
    const lead = length === 0 ? '' : before.slice(-length)
    const found = [page.indexOf(lead + covered, from - lead.length), page.indexOf(lead + covered)].find((at) => at >= 0)
    return found === undefined ? [] : found + lead.length
  })[0]
}
