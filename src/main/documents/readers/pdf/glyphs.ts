import type { Drawing, Matrix } from './drawing'
import type { Page } from './file'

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
}

/** What PDFium puts for a hyphen at a line's end. */
const BREAKING_HYPHEN = 2
const ALEF = '\u0627'
const LAM = '\u0644'

/** The characters that show on a page. Those of a right-to-left word come in the order of reading. */
export function glyphsOf(page: Page, drawing: Drawing): Glyph[] {
  const { pdfium } = page
  const { api, scratch } = pdfium
  const { shown } = drawing
  const [a, b, c, d, e, f] = shown
  const text = api.FPDFText_LoadPage(page.handle)
  const styleAt = stylesOf(page, text, shown, drawing)
  const glyphs: Glyph[] = []
  let space: Glyph['space'] = 'none'
  for (let index = 0, count = api.FPDFText_CountChars(text); index < count; index++) {
    const code = api.FPDFText_GetUnicode(text, index)
    if (isSpace(code)) {
      if (space !== 'drawn') space = api.FPDFText_IsGenerated(text, index) ? 'supposed' : 'drawn'
      continue
    }
    const style = styleAt(index)
    if (!style) continue
    const isHyphen = code === BREAKING_HYPHEN && api.FPDFText_IsHyphen(text, index) === 1
    const isMapped = api.FPDFText_HasUnicodeMapError(text, index) !== 1
    api.FPDFText_GetCharOrigin(text, index, scratch, scratch + 8)
    api.FPDFText_GetLooseCharBox(text, index, scratch + 16)
    const view = pdfium.view()
    const [originX, originY] = [view.getFloat64(scratch, true), view.getFloat64(scratch + 8, true)]
    const x = a * originX + c * originY + e
    const y = b * originX + d * originY + f
    if (!(x > -style.size && x < page.width + style.size && y > -style.size && y < page.height + style.size)) continue
    // The direction of writing in the file's own space, and how far the box reaches that way.
    const [alongX, alongY] = [a * style.cos + b * style.sin, c * style.cos + d * style.sin]
    const width =
      Math.abs(alongX) > Math.abs(alongY)
        ? (view.getFloat32(scratch + (alongX > 0 ? 24 : 16), true) - originX) / alongX
        : (view.getFloat32(scratch + (alongY > 0 ? 20 : 28), true) - originY) / alongY
    const given = isHyphen ? '-' : String.fromCodePoint(Math.min(code >>> 0, 0x10ffff))
    const character = isMapped && code !== 0 ? given : unmappedText(style.font, given)
    if (character === '') continue
    const last = glyphs.at(-1)
    if (last?.style === style && last.x === x && last.y === y && last.width === width) {
      last.text = ligatureOf(last.text, character)
    } else glyphs.push({ text: character, x, y, width, style, space, isMapped })
    space = 'none'
  }
  api.FPDFText_ClosePage(text)
  return glyphs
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

/** Looks up the style of a character, which is null if it draws nothing. */
function stylesOf(
  { pdfium }: Page,
  text: number,
  shown: Matrix,
  drawing: Drawing,
): (index: number) => TextStyle | null {
  const { api, scratch } = pdfium
  const fonts = new Map<number, string>()
  const styles = new Map<number, TextStyle | null>([[0, null]])

  function fontOf(object: number): string {
    const font = api.FPDFTextObj_GetFont(object)
    const name =
      fonts.get(font) ??
      pdfium
        .textFrom('utf8', (buffer, length) => api.FPDFFont_GetBaseFontName(font, buffer, length))
        .replace(/^[A-Z]{6}\+/, '')
    fonts.set(font, name)
    return name || `unnamed ${[...fonts.keys()].indexOf(font)}`
  }

  function styleOf(object: number, index: number): TextStyle | null {
    const font = fontOf(object)
    const scale = api.FPDFText_GetFontSize(text, index)
    api.FPDFText_GetMatrix(text, index, scratch)
    const at = (field: number): number => scale * pdfium.view().getFloat32(scratch + field * 4, true)
    const [a, b, c, d] = [at(0), at(1), at(2), at(3)]
    const length = Math.hypot(a, b)
    const [cos, sin] = [(shown[0] * a + shown[2] * b) / length, (shown[1] * a + shown[3] * b) / length]
    // The height across the baseline, which a slant for italics does not change.
    const size = Math.abs(a * d - b * c) / length
    const order = drawing.order.get(object) ?? 0
    return size > 0 && size < Infinity
      ? { font, size, degrees: (Math.atan2(sin, cos) * 180) / Math.PI, cos, sin, order }
      : null
  }

  return (index) => {
    const object = api.FPDFText_GetTextObject(text, index)
    let style = styles.get(object)
    if (style === undefined) styles.set(object, (style = styleOf(object, index)))
    return style
  }
}

/** By font, what some codes of TeX's mathematical fonts stand for. Their glyphs have names that PDFium does not know. */
const SYMBOLS: readonly [font: RegExp, signs: Readonly<Record<string, string>>][] = [
  [
    /^(?:CMEX|LMMathExtension|txex)/,
    {
      ...each('PX', '∑'),
      ...each('QY', '∏'),
      ...each('RZ', '∫'),
      ...each('pqrs', '√'),
      ...each('\0\x10\x12', '('),
      ...each('\x01\x11\x13!', ')'),
    },
  ],
  [/^(?:CMB?SY|LMMathSymbols|txsy)/, { h: '⟨', i: '⟩', k: '‖', 0: '′', b: '⌊', c: '⌋', d: '⌈', e: '⌉', 6: '\u0338' }],
  [/^MSAM/, { '|': 'ᵀ' }],
]

function each(codes: string, sign: string): Record<string, string> {
  return Object.fromEntries(Array.from(codes, (code) => [code, sign]))
}

/** The text for a code that a font does not map to Unicode. In a mathematical font a code is never the letter it looks like. */
function unmappedText(font: string, code: string): string {
  const signs = SYMBOLS.find(([pattern]) => pattern.test(font))?.[1]
  if (signs) return signs[code] ?? ''
  return code === '\0' ? '\uFFFD' : code
}
