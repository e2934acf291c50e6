import { isUnspaced } from '../../join-lines'
import type { Glyph, TextStyle } from './glyphs'
import { markedText } from './text/struck'
import type { Span } from './layout/geometry'

/** A piece of text in one font on one baseline, in points on the page as shown, with y downwards. */
export interface Run extends Pick<Span, 'text' | 'size' | 'font' | 'followsSpace'> {
  x: number
  y: number
  length: number
  /** Clockwise from rightwards. */
  degrees: number
}

/** The glyphs of a run, in the order of reading, with how far they reach along the first one's baseline. */
interface GlyphRun {
  words: Glyph[][]
  first: Glyph
  start: number
  end: number
  script: Script
}

type Script = 'left-to-right' | 'right-to-left' | 'either'

/** In ems: the narrowest gap that parts two words. An italic letter's box overhangs the space after it. */
const WORD_GAP: Record<Glyph['space'], number> = { drawn: -0.1, supposed: 0.07, none: 0.17 }
/** That of an f can cover nearly all of it. */
const OVERHANG = 0.1
/** A wider gap may be a gutter or the edge of a cell. */
const WIDEST_GAP = 0.6
/** Kerning and overhang make boxes overlap, but not by more. */
const DEEPEST_OVERLAP = 0.65

/** Joins glyphs that follow each other, and puts the runs in the order of drawing. */
export function glyphRunsOf(glyphs: readonly Glyph[]): GlyphRun[] {
  // Each of these passes is for scripts or fonts that most pages do not have.
  if (glyphs.some(({ style }, index) => style.font !== glyphs[index - 1]?.style.font && isUnnamed(style)))
    correctSizes(glyphs)
  const isPlain = glyphs.every(({ text }) => isPlainCode(text.charCodeAt(0)))
  const runs: GlyphRun[] = []
  let run: GlyphRun | undefined
  for (const glyph of isPlain ? glyphs : turnStacked(attachAccents(glyphs))) {
    if (run && extend(run, glyph)) continue
    run = { words: [[glyph]], first: glyph, start: 0, end: glyph.width, script: scriptOf(glyph.text) }
    runs.push(run)
  }
  return runs.sort((a, b) => a.first.style.order - b.first.style.order)
}

function isUnnamed({ font }: TextStyle): boolean {
  return font.startsWith('unnamed')
}

/** ASCII other than the grave accent, or general punctuation and signs. */
function isPlainCode(code: number): boolean {
  return (code < 0xa8 && code !== 0x60) || (code >= 0x2000 && code < 0x2e80)
}

export function runOf({ words, first, start, end }: GlyphRun): Run {
  const { font, size, degrees, cos, sin } = first.style
  let text = ''
  for (const word of words) {
    if (text !== '') text += ' '
    text += markedText(word)
  }
  return {
    text,
    font,
    size: Math.max(0.1, Math.round(size * 10) / 10),
    x: first.x + start * cos,
    y: first.y + start * sin,
    length: end - start,
    degrees,
    followsSpace: first.space === 'drawn',
  }
}

/** Adds the glyph to the run if it belongs there. */
function extend(run: GlyphRun, glyph: Glyph): boolean {
  const { style, x, y } = run.first
  const em = style.size
  const other = glyph.style
  if (other.font !== style.font || Math.abs(other.size - em) > em / 50 || Math.abs(other.degrees - style.degrees) > 1)
    return false
  if (Math.abs((glyph.y - y) * style.cos - (glyph.x - x) * style.sin) > em / 8) return false
  const script = scriptOf(glyph.text)
  if (script !== 'either' && (script === 'right-to-left') !== (run.script === 'right-to-left')) return false
  const start = (glyph.x - x) * style.cos + (glyph.y - y) * style.sin
  const end = start + glyph.width
  const gap = run.script === 'right-to-left' ? run.start - end : start - run.end
  if (gap > em * WIDEST_GAP || gap < -em * DEEPEST_OVERLAP) return false
  // Inside a right-to-left run, a glyph that lies to the right was put there by a change of direction.
  if (run.script === 'right-to-left' && start > run.start + em / 20 && !/\p{M}/u.test(glyph.text)) return false
  const word = run.words.at(-1)
  const last = word?.at(-1)
  if (isOverprint(glyph, last)) return true
  const overhang = glyph.space === 'supposed' && last?.text === 'f' ? OVERHANG : 0
  if (gap > em * (WORD_GAP[glyph.space] - overhang) && !keepsPitch(word ?? [], glyph)) run.words.push([glyph])
  else word?.push(glyph)
  run.start = Math.min(run.start, start)
  run.end = Math.max(run.end, end)
  return true
}

function isOverprint(glyph: Glyph, last: Glyph | undefined): boolean {
  return (
    last?.text === glyph.text &&
    (last.style !== glyph.style || glyph.width > glyph.style.size / 5) &&
    Math.abs(last.x - glyph.x) + Math.abs(last.y - glyph.y) < glyph.style.size / 10
  )
}

/** Letters that are placed at even steps, whatever their widths, leave a gap after each narrow one. */
function keepsPitch(word: readonly Glyph[], glyph: Glyph): boolean {
  const [first, second] = word
  if (glyph.space === 'drawn' || !first || !second || word.length < 3) return false
  const pitch = second.x - first.x
  return (
    pitch > 0 &&
    word.every(({ x }, index) => Math.abs((word[index + 1] ?? glyph).x - x - pitch) < pitch / 200) &&
    word.slice(1, -1).some(({ width }) => Math.abs(width - first.width) > pitch / 20)
  )
}

function scriptOf(text: string): Script {
  // This runs for every glyph, and most are ASCII.
  const code = text.length === 1 ? text.charCodeAt(0) : Infinity
  if (code < 128)
    return (code > 47 && code < 58) || ((code | 32) > 96 && (code | 32) < 123) ? 'left-to-right' : 'either'
  if (/[\d\u0660-\u0669\u06F0-\u06F9]/.test(text)) return 'left-to-right'
  if (/[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/.test(text)) return 'right-to-left'
  return /\p{L}/u.test(text) ? 'left-to-right' : 'either'
}

/** In ems: the top of an upright character above its baseline, and the room that a line keeps below it. */
const ASCENT = 0.88
const DESCENT = 0.2

/** A Type 3 font has units of its own, so its stated size means nothing, and its letters' widths must tell. */
function correctSizes(glyphs: readonly Glyph[]): void {
  const unnamed = glyphs.filter(({ style }) => isUnnamed(style))
  for (const set of Map.groupBy(unnamed, ({ style }) => `${style.font} ${style.size.toPrecision(2)}`).values()) {
    const size = (2 * set.reduce((sum, { width }) => sum + width, 0)) / set.length
    for (const { style } of set) if (size > style.size * 3 || (size > 0 && size < style.size / 4)) style.size = size
  }
}

/** Vertical text comes as upright characters, each under the last. This gives them the direction that they run in. */
function turnStacked(glyphs: readonly Glyph[]): readonly Glyph[] {
  const stacked: { upper: TextStyle; lower: TextStyle }[] = []
  glyphs.forEach((glyph, index) => {
    const next = glyphs[index + 1]
    if (next && isStacked(glyph, next)) stacked.push({ upper: glyph.style, lower: next.style })
  })
  // Characters placed one by one are as likely a narrow column of a table, unless they are most of the page.
  const isVerticalPage = stacked.length > glyphs.length / 2
  const vertical = stacked.flatMap(({ upper, lower }) => (isVerticalPage || upper === lower ? [upper, lower] : []))
  if (vertical.length === 0) return glyphs
  const turned = new Map(vertical.map((style) => [style, turn(style)]))
  return glyphs.map((glyph, index) => {
    const { cos, sin, size } = glyph.style
    const isAlone = glyphs[index - 1]?.style !== glyph.style && glyphs[index + 1]?.style !== glyph.style
    const style = turned.get(glyph.style) ?? (isVerticalPage && isAlone && isUnspaced(glyph.text) && turn(glyph.style))
    if (!style) return glyph
    const x = glyph.x + (DESCENT * cos + ASCENT * sin) * size
    const y = glyph.y + (DESCENT * sin - ASCENT * cos) * size
    return { ...glyph, x, y, width: size, style }
  })
}

function isStacked({ x, y, style, text }: Glyph, next: Glyph): boolean {
  const along = (next.x - x) * style.cos + (next.y - y) * style.sin
  const down = (next.y - y) * style.cos - (next.x - x) * style.sin
  return Math.abs(along) < style.size * 0.3 && Math.abs(down - style.size) < style.size * 0.3 && isUnspaced(text)
}

function turn(style: TextStyle): TextStyle {
  return { ...style, degrees: style.degrees + 90, cos: -style.sin, sin: style.cos }
}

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
function attachAccents(glyphs: readonly Glyph[]): Glyph[] {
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

function bears({ text, x, y, width, style }: Glyph, accent: Glyph): boolean {
  const middle = (accent.x - x) * style.cos + (accent.y - y) * style.sin + accent.width / 2
  const rise = (accent.x - x) * style.sin - (accent.y - y) * style.cos
  return middle > 0 && middle <= width && Math.abs(rise) < style.size * 0.6 && /^[\p{Lu}\p{Ll}\p{Lo}]/u.test(text)
}
