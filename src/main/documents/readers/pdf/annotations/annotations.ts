import type { Scan } from '@shared/document/snapshot'
import { unaccentedLetters } from '../../../../text/folding'
import type { UnplacedAnnotation } from '../../../annotations'
import type { Draft, DraftBlock, Run } from '../../../reader'
import { boxOn, type Rectangle } from '../../../rectangle'
import { commentBlocks } from '../../../structure/spans'
import { wordsOfPdfPage } from '../../../viewing/words'
import type { Drawing } from '../drawing'
import type { PdfFile } from '../file'
import type { Page } from '../pdfium'
import type { Glyph } from '../glyphs'
import { fillIn } from './fill-in'
import { markupOn, type Markup } from './markup'

/** A scan with no more characters than this has only a stamp for a text layer. */
const LONGEST_STAMP = 200
const GLYPHS_BEFORE = 60
/** How many of the letters before an annotation's words are used to find them, from the surest try to the last. */
const CONTEXTS = [24, 8, 0]
const SHORTEST_UNIQUE_WORDS = 6

/** A link that leads out of the file, or a comment and its replies. */
export interface Annotation {
  link?: string
  comments: string[]
  /** The letters and digits that it covers, which are none where it is on a picture, and those just before them. */
  covered: string
  before: string
  /** Where it is a reader's highlight or note. */
  own?: Omit<UnplacedAnnotation, 'page'>
}

/** The page's glyphs with what was typed on it, and its other annotations in the order of its text. */
export function annotate(
  page: Page,
  printed: Glyph[],
  drawing: Drawing,
): { glyphs: Glyph[]; annotations: Annotation[] } {
  const markup = markupOn(page, drawing.shown)
  const entries = markup.filter(({ glyphs }) => glyphs.length > 0)
  // With values for a text layer, a scan would not be recognised.
  const isScan = printed.length <= (drawing.imageShare > 1 / 2 ? LONGEST_STAMP : 0)
  const { glyphs, remarks } = isScan
    ? { glyphs: printed, remarks: entries.filter(({ texts }) => !/^[☒☐]$/.test(texts.join(''))) }
    : fillIn(printed, entries)
  const lettersOf = (start: number, end: number): string =>
    unaccentedLetters(glyphs.slice(Math.max(0, start), end).reduce((all, { text }) => all + text, ''))
  const annotations = [...markup.filter((one) => one.glyphs.length === 0), ...remarks].map((one) => {
    const [start, end] = glyphsUnder(glyphs, one.lines.at(-1) ?? one.area)
    const content = one.kind === 'link' ? { link: one.texts[0], comments: [] } : { comments: one.texts }
    const words = { covered: lettersOf(start, end), before: lettersOf(start - GLYPHS_BEFORE, start) }
    return { ...content, ...words, start, own: ownOf(one, page) }
  })
  return { glyphs, annotations: annotations.sort((a, b) => a.start - b.start) }
}

function ownOf({ kind, area, lines, texts, colour }: Markup, page: Page): Annotation['own'] {
  if (kind === 'link' || kind === 'field') return undefined
  const comment = texts.join('\n') || null
  const boxes = (lines.length > 0 ? lines : [area]).map((line) => boxOn(page, line))
  if (kind === 'highlight' || kind === 'underline') return { kind, boxes, comment, colour, key: null }
  const quote = texts.flatMap((text) => commentBlocks(text)).map(({ text }) => text)
  return { kind: 'note', boxes, comment, colour, key: null, quote: quote.join(' ') }
}

/** The reader's highlights and notes on all the pages, with the words by which to place them. */
export function highlightsIn(
  file: PdfFile,
  pages: readonly { annotations?: Annotation[]; scan?: Scan }[],
): Draft['highlights'] {
  const annotations = pages.flatMap((page, index) =>
    (page.annotations ?? []).flatMap(({ own }) => (own ? { ...own, page: index + 1 } : [])),
  )
  const wordsOn = (page: Page): Scan['words'] =>
    wordsOfPdfPage(page).map((word) => ({ text: word.text, box: boxOn(page, word) }))
  const marked = new Set(annotations.flatMap(({ kind, page }) => (kind === 'note' ? [] : page)))
  const words = [...marked].map((page) => pages[page - 1]?.scan ?? { page, words: file.withPage(page, wordsOn) })
  return { annotations, words }
}

/** The first stretch of glyphs in an area or, with none there, the place after the last one to its left. */
function glyphsUnder(glyphs: readonly Glyph[], area: Rectangle): [start: number, end: number] {
  const { left: x0, top: y0, right: x1, bottom: y1 } = area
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
  const commentsOf = ({ comments }: Annotation): DraftBlock[] =>
    comments.flatMap((comment) => commentBlocks(comment)).map((own) => ({ ...own, page: number }))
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
  for (const annotation of annotations) {
    const { link, covered } = annotation
    const start = findWords(page, annotation, from)
    if (start !== undefined) from = start + covered.length
    const [first, last] = start === undefined ? [] : [letters[start], letters[from - 1]]
    if (link && last) {
      const isOneBlock = covered !== '' && first?.block === last.block
      links[last.block]?.push({ start: isOneBlock ? first.at : last.at + 1, end: last.at + 1, link })
    }
    // A comment waits for the end of its table, and one on no words for the end of the page.
    let after = last?.block ?? blocks.length - 1
    while (blocks[after]?.cells && blocks[after + 1]?.cells) after++
    comments[after]?.push(...commentsOf(annotation))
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
