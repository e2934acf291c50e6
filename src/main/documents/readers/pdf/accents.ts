import type { Glyph } from './glyphs'

const COMBINING: ReadonlyMap<string, string> = new Map([
  ['`', '\u0300'],
  ['´', '\u0301'],
  ['ˆ', '\u0302'],
  ['˜', '\u0303'],
  ['¯', '\u0304'],
  ['˘', '\u0306'],
  ['˙', '\u0307'],
  ['¨', '\u0308'],
  ['˚', '\u030A'],
  ['˝', '\u030B'],
  ['ˇ', '\u030C'],
  ['¸', '\u0327'],
  ['˛', '\u0328'],
])
/** Vowel signs of Hebrew and Arabic. */
const VOWEL_SIGN = /^[\u0591-\u05BD\u05BF\u05C1\u05C2\u064B-\u0652\u0670]+$/
/** PDFium may list an accent as far from its letter as the end of the line. */
const REACH = 100

/** TeX draws an accent and its letter apart, and so do Arabic fonts. This puts each on the letter that it lies over. */
export function attachAccents(glyphs: readonly Glyph[]): Glyph[] {
  return glyphs.filter((glyph, index) => {
    if (glyph.text < '`' || (glyph.text >= 'a' && glyph.text < '¨')) return true
    const mark = COMBINING.get(glyph.text) ?? VOWEL_SIGN.exec(glyph.text)?.[0]
    const letter = mark && glyphs.slice(Math.max(0, index - REACH), index + REACH).find((other) => bears(other, glyph))
    if (!letter) return true
    letter.text = (letter.text.replace('ı', 'i') + mark).normalize('NFC')
    if (glyphs[index + 1] === letter && COMBINING.has(glyph.text)) letter.space = glyph.space
    return false
  })
}

function bears({ text, x, y, width, pen }: Glyph, accent: Glyph): boolean {
  const middle = (accent.x - x) * pen.cos + (accent.y - y) * pen.sin + accent.width / 2
  const rise = (accent.x - x) * pen.sin - (accent.y - y) * pen.cos
  return middle > 0 && middle <= width && Math.abs(rise) < pen.size * 0.6 && /^[\p{Lu}\p{Ll}\p{Lo}]/u.test(text)
}
