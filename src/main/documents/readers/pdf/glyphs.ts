import type { Rectangle } from '../../rectangle'
import { isSymbolFont } from '../symbol-fonts'
import { areaOf, boundsOf, type Drawing } from './drawing'
import type { Page } from './pdfium'
import { identify, type Unmapped } from './fonts/identify'
import { correctedText, UNKNOWN } from './fonts/signs'
import { Visibility } from './text/visibility'

/** How the characters of one text object are set. */
export interface TextStyle {
  font: string
  size: number
  /** The direction of writing, clockwise from rightwards. */
  degrees: number
  cos: number
  sin: number
  /** The object's place in the order of drawing. */
  order: number
  /** PDFium's handle of the object. */
  object: number
  /** If not, the page shows a picture of the words, or their outlines. */
  isPainted: boolean
}

/** A character, or the several of a ligature, in points on the page as shown, with y downwards. */
export interface Glyph {
  text: string
  /** Its origin on the baseline. */
  x: number
  y: number
  width: number
  style: TextStyle
  /** Whether the file has a space before it, or PDFium supposes one. */
  space: 'none' | 'drawn' | 'supposed'
  /** If not, the text is only the font's own code for it. */
  isMapped: boolean
  /** Nobody who looks at the page can see it. */
  isHidden?: boolean
  isStruck?: boolean
}

/** By text object. */
type Styles = Map<number, TextStyle | null>

/** What PDFium puts for a hyphen at a line's end. */
const BREAKING_HYPHEN = 2
/** On one page. Each is looked at alone. */
const MOST_UNLISTED = 50
/** In points. */
const WIDEST_SIGN = 24
const ALEF = '\u0627'
const LAM = '\u0644'

/** The characters of a page, seen or not. Those of a right-to-left word come in the order of reading. */
export function glyphsOf(page: Page, drawing: Drawing): Glyph[] {
  const visibility = new Visibility(page, drawing)
  const { glyphs, unmapped, styles } = listGlyphs(page, drawing, visibility)
  for (const sign of signsTakenForSpaces(page, drawing, styles)) {
    const { glyph } = sign
    if (glyphs.some(({ x, y }) => Math.hypot(x - glyph.x, y - glyph.y) < glyph.style.size / 10)) continue
    const at = glyphs.findLastIndex(({ style }) => style.order < glyph.style.order) + 1
    const next = glyphs[at]
    if (next) next.space = 'none'
    glyph.space = 'drawn'
    glyphs.splice(at, 0, glyph)
    unmapped.push(sign)
  }
  const identified = unmapped.length > 0 ? identify(page, glyphs, unmapped) : glyphs
  visibility.markHidden(identified)
  return identified
}

export function textOfGlyphs(glyphs: readonly Glyph[]): string {
  return glyphs.reduce((all, { text, space }) => (space === 'none' ? all + text : `${all} ${text}`), '').trim()
}

/** After a space, PDFium leaves out an unmapped glyph whose code is 32. It does list an object that is alone on its page. */
function signsTakenForSpaces(page: Page, drawing: Drawing, listed: Styles): Unmapped[] {
  const { api } = page.pdfium
  const lost: number[] = []
  for (const [object, { outer }] of drawing.texts) {
    if (listed.has(object)) continue
    const { left, top, right, bottom } = boundsOf(page, object, outer)
    const isOneSign = right > left && bottom > top && right - left < WIDEST_SIGN
    if (isOneSign && lost.push(object) === MOST_UNLISTED) break
  }
  if (lost.length === 0) return []
  for (const object of drawing.texts.keys()) api.FPDFPageObj_SetIsActive(object, 0)
  const signs = lost.flatMap((object) => {
    api.FPDFPageObj_SetIsActive(object, 1)
    const { unmapped } = listGlyphs(page, drawing)
    api.FPDFPageObj_SetIsActive(object, 0)
    return unmapped.filter(({ glyph }) => glyph.text === ' ')
  })
  for (const object of drawing.texts.keys()) api.FPDFPageObj_SetIsActive(object, 1)
  return signs
}

/** As PDFium lists them. */
function listGlyphs(
  page: Page,
  drawing: Drawing,
  visibility?: Visibility,
): { glyphs: Glyph[]; unmapped: Unmapped[]; styles: Styles } {
  const { pdfium } = page
  const { api, scratch } = pdfium
  const [a, b, c, d, e, f] = drawing.shown
  const text = api.FPDFText_LoadPage(page.handle)
  const styles: Styles = new Map([[0, null]])
  const styleOf = styleReaderOf(page, text, drawing)
  const glyphs: Glyph[] = []
  const unmapped: Unmapped[] = []
  let space: Glyph['space'] = 'none'
  let last: Glyph | undefined
  let object = 0
  let style: TextStyle | null | undefined
  let isDoubtful = false
  let hasSymbols = false

  function inkAt(index: number): Rectangle {
    api.FPDFText_GetCharBox(text, index, scratch, scratch + 16, scratch + 8, scratch + 24)
    const at = (field: number): number => pdfium.view().getFloat64(scratch + field * 8, true)
    return areaOf(drawing.shown, at(0), at(1), at(2), at(3))
  }

  for (let index = 0, count = api.FPDFText_CountChars(text); index < count; index++) {
    const code = api.FPDFText_GetUnicode(text, index)
    const isMapped = code !== 0 && api.FPDFText_HasUnicodeMapError(text, index) !== 1
    if (isMapped && isSpace(code)) {
      if (space !== 'drawn') space = api.FPDFText_IsGenerated(text, index) ? 'supposed' : 'drawn'
      continue
    }
    const owner = api.FPDFText_GetTextObject(text, index)
    if (owner !== object) {
      object = owner
      style = styles.get(object)
      if (style === undefined) styles.set(object, (style = styleOf(object, index)))
    }
    if (!style) continue
    if (style.font !== last?.style.font) hasSymbols = isSymbolFont(style.font)
    api.FPDFText_GetCharOrigin(text, index, scratch, scratch + 8)
    api.FPDFText_GetLooseCharBox(text, index, scratch + 16)
    const view = pdfium.view()
    const originX = view.getFloat64(scratch, true)
    const originY = view.getFloat64(scratch + 8, true)
    const x = a * originX + c * originY + e
    const y = b * originX + d * originY + f
    if (!Number.isFinite(x + y)) continue
    // The direction of writing in the file's own space, and how far the box reaches that way.
    const alongX = a * style.cos + b * style.sin
    const alongY = c * style.cos + d * style.sin
    const width =
      Math.abs(alongX) > Math.abs(alongY)
        ? (view.getFloat32(scratch + (alongX > 0 ? 24 : 16), true) - originX) / alongX
        : (view.getFloat32(scratch + (alongY > 0 ? 20 : 28), true) - originY) / alongY
    const isHyphen = code === BREAKING_HYPHEN && api.FPDFText_IsHyphen(text, index) === 1
    const given = isHyphen ? '-' : String.fromCodePoint(Math.min(code >>> 0, 0x10ffff))
    const isPlain = code > 32 && code < 127 && !hasSymbols
    const character = isMapped && !isPlain ? correctedText(style.font, given) : given
    if (isMapped && last?.style === style && last.x === x && last.y === y && last.width === width) {
      // The halves of a surrogate pair come this way too.
      last.text = ligatureOf(last.text, character).replace(/\p{Co}/u, UNKNOWN)
    } else {
      if (last?.style !== style) isDoubtful = visibility?.doubts(style) ?? false
      last = { text: character, x, y, width, style, space, isMapped, isHidden: false, isStruck: false }
      glyphs.push(last)
      if (!isMapped || character === UNKNOWN) unmapped.push({ glyph: last, ink: inkAt(index) })
      if (isDoubtful) visibility?.check(last, inkAt(index))
    }
    space = 'none'
  }
  api.FPDFText_ClosePage(text)
  return { glyphs, unmapped, styles }
}

/** PDFium turns right-to-left text round by letters, and with it those that one glyph stands for. */
function ligatureOf(letters: string, next: string): string {
  if (/\p{M}/u.test(next)) return letters + next
  // Lam-alef and "Allah" may also come from presentation forms, which it spells out in the right order.
  if (letters + next === `${LAM}${ALEF}${LAM}`) return `${ALEF}${LAM}${LAM}`
  const isInOrder = /^(?:\u0644[\u0622\u0623\u0625\u0627]|\u0627\u0644\u0644\u0647)$/.test(letters + next)
  return /[\u0590-\u08FF]/.test(next) && !isInOrder ? next + letters : letters + next
}

function isSpace(code: number): boolean {
  return code === 32 || code === 10 || code === 13 || code === 9 || code === 0xa0
}

/** Reads the style of a text object from one of its characters. It is null if the object draws nothing. */
function styleReaderOf(
  { pdfium }: Page,
  text: number,
  { shown, texts }: Drawing,
): (object: number, index: number) => TextStyle | null {
  const { api, scratch } = pdfium
  const fonts = new Map<number, string>()

  function fontOf(object: number): string {
    const font = api.FPDFTextObj_GetFont(object)
    let name = fonts.get(font)
    if (name === undefined) {
      const stated = pdfium.textFrom('utf8', (buffer, length) => api.FPDFFont_GetBaseFontName(font, buffer, length))
      name = stated.replace(/^[A-Z]{6}\+/, '') || `unnamed ${fonts.size}`
      fonts.set(font, name)
    }
    return name
  }

  // Some programs make an object of every character, so this is as hot as the loop over them.
  return (object, index) => {
    const font = fontOf(object)
    const scale = api.FPDFText_GetFontSize(text, index)
    api.FPDFText_GetMatrix(text, index, scratch)
    const view = pdfium.view()
    const a = scale * view.getFloat32(scratch, true)
    const b = scale * view.getFloat32(scratch + 4, true)
    const c = scale * view.getFloat32(scratch + 8, true)
    const d = scale * view.getFloat32(scratch + 12, true)
    const length = b === 0 ? Math.abs(a) : Math.hypot(a, b)
    const cos = (shown[0] * a + shown[2] * b) / length
    const sin = (shown[1] * a + shown[3] * b) / length
    // The height across the baseline, which a slant for italics does not change.
    const size = Math.abs(a * d - b * c) / length
    const degrees = sin === 0 && cos > 0 ? 0 : (Math.atan2(sin, cos) * 180) / Math.PI
    const order = texts.get(object)?.order ?? 0
    return size > 0 && size < Infinity ? { font, size, degrees, cos, sin, order, object, isPainted: true } : null
  }
}
