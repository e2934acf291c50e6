import type { Scan } from '@shared/document/snapshot'
import { cleanText } from '../clean-text'
import { isUnspaced } from '../join-lines'
import type { Size } from '../paged'
import { markupOn } from '../readers/pdf/annotations/markup'
import { drawingOf } from '../readers/pdf/drawing'
import type { Page } from '../readers/pdf/pdfium'
import { glyphsOf, type Glyph } from '../readers/pdf/glyphs'
import { glyphRunsOf } from '../readers/pdf/runs'
import { around, pointAt, type Rectangle } from '../rectangle'

/** In ems: how far a line's box reaches above and below its baseline. */
const ASCENT = 0.82
const DESCENT = 0.22

/** A word, or one character of a script without spaces. */
export interface Word extends Rectangle {
  text: string
  /** Its line runs up or down the page. */
  isVertical: boolean
}

/** In the order of drawing, and then those of its fields and typed-on notes. */
export function wordsOfPdfPage(page: Page): Word[] {
  const drawing = drawingOf(page)
  // Hidden words keep their place, since the user may have included them.
  const printed = glyphsOf(page, drawing).filter(
    ({ isHidden, x, y }) => !isHidden || (x > 0 && x < page.width && y > 0 && y < page.height),
  )
  return [printed, ...markupOn(page, drawing.shown).map(({ glyphs }) => glyphs)]
    .flatMap((glyphs) => glyphRunsOf(glyphs))
    .flatMap(({ words }) => words.flatMap(piecesOf))
    .map((glyphs) => ({
      ...around(glyphs.map(rectangleOf)),
      text: cleanText(glyphs.map(({ text }) => text).join('')),
      isVertical: Math.abs(glyphs[0]?.style.sin ?? 0) > Math.SQRT1_2,
    }))
    .filter(({ text }) => text.trim() !== '')
}

export function wordsOfScan({ words }: Scan, page: Size): Word[] {
  const placed = words.map(({ text, box: [left, top, width, height] }) => ({
    text,
    left: left * page.width,
    top: top * page.height,
    right: (left + width) * page.width,
    bottom: (top + height) * page.height,
  }))
  const isVertical = placed.reduce((sum, word) => sum + word.bottom - word.top - (word.right - word.left), 0) > 0
  return placed.map((word) => ({ ...word, isVertical }))
}

/** A quote can start at any character of unspaced text, and rows of dots join the cells that they lead between. */
function piecesOf(word: readonly Glyph[]): Glyph[][] {
  const isLeader = (index: number): boolean => word[index]?.text === '.' && word[index + 1]?.text === '.'
  const pieces: Glyph[][] = []
  for (const [index, glyph] of word.entries()) {
    const last = word[index - 1]
    const leadsAnew = isLeader(index) ? !isLeader(index - 1) : isLeader(index - 2) && glyph.text !== '.'
    if (!last || leadsAnew || isUnspaced(last.text + glyph.text)) pieces.push([])
    pieces.at(-1)?.push(glyph)
  }
  return pieces
}

function rectangleOf({ x, y, width, style: { cos, sin, size } }: Glyph): Rectangle {
  const corners = [0, width].flatMap((along) =>
    [ASCENT * size, -DESCENT * size].map((rise) => pointAt(x + along * cos + rise * sin, y + along * sin - rise * cos)),
  )
  return around(corners)
}
