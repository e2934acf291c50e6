import type { Rectangle } from '../../../rectangle'
import type { Page } from '../pdfium'
import type { Glyph } from '../glyphs'
import { shareOf } from '../layout/geometry'
import { copyOf, linksAt, type Objects, type PdfObject } from '../objects'
import { TEX_TEXT, textOfCode, textOfName, textOfNumberedName, UNKNOWN } from './signs'

/** Fewer glyphs of a font say nothing of whether its codes spell words. */
const FEWEST_CODES = 12

/** A glyph whose text is only its font's code, or else is unknown. */
export interface Unmapped {
  glyph: Glyph
  /** Around its outline. */
  ink: Rectangle
}

/** What a font's dictionary says. PDFium tells none of it. */
interface Font {
  name: string
  type: string
  /** By code. Widths are in ems. */
  glyphs: Map<number, { name: string; width: number }>
}

/** Gives each unmapped glyph the text that its name, its font's encoding or its shape shows. Returns all that are not blank. */
export function identify(page: Page, glyphs: readonly Glyph[], unmapped: readonly Unmapped[]): Glyph[] {
  const coded = unmapped.flatMap(({ glyph }) => (glyph.isMapped ? [] : glyph))
  const fonts = coded.length > 0 ? fontsOn(page) : []
  for (const [name, own] of Map.groupBy(coded, ({ style }) => style.font)) {
    decode(
      own,
      name,
      fonts.filter((font) => font.name === name.replace(/^unnamed.*/, '')),
    )
  }
  for (const one of unmapped) if (one.glyph.text === UNKNOWN) one.glyph.text = textOfShape(one) ?? UNKNOWN
  return glyphs.filter((glyph, index) => {
    const next = glyphs[index + 1]
    if (glyph.text === UNKNOWN && isBullet(glyphs[index - 1], glyph, next)) glyph.text = '•'
    if (glyph.text === ' ' && next) next.space = 'drawn'
    return glyph.text !== ' '
  })
}

/** `namesakes` are the page's fonts of that name, among which nothing but their codes tells the right one. */
function decode(glyphs: readonly Glyph[], name: string, namesakes: readonly Font[]): void {
  const codes = [...new Set(glyphs.map(codeOf))]
  const complete = namesakes.filter((font) => codes.every((code) => font.glyphs.has(code)))
  const fonts = complete.length > 0 ? complete : namesakes
  const isComposite = fonts.length > 0 && fonts.every(({ type }) => type === 'Type0')
  const isBitmap = fonts.some(({ type }) => type === 'Type3')
  const spellsWords = glyphs.length >= FEWEST_CODES && shareOf(glyphs, ({ text }) => /[a-z]/.test(text)) > 0.6

  function knownText(code: number): string | undefined {
    const named = fonts.flatMap((font) => font.glyphs.get(code) ?? [])
    const texts = new Set(named.map((own) => textOfName(own.name) ?? textOfNumberedName(own.name, own.width)))
    // A composite font's codes are only places in its list of glyphs.
    return (texts.size === 1 ? [...texts][0] : undefined) ?? (isComposite ? undefined : textOfCode(name, code))
  }

  function likelyText(code: number): string {
    if (code === 32 && !isComposite) return ' '
    // TeX's bitmap fonts have ligatures below ASCII, in one of two encodings.
    if (code < 32 && isBitmap && spellsWords) return (code < 27 ? TEX_TEXT[code] : TEX_TEXT[code - 16]) ?? UNKNOWN
    const names = fonts.flatMap((font) => font.glyphs.get(code)?.name ?? [])
    const isNamedByCode = names.every(
      (own) => own.endsWith(String(code)) || own.toLowerCase().endsWith(code.toString(16)),
    )
    const character = String.fromCodePoint(code)
    return (spellsWords || isBitmap || (!isComposite && isNamedByCode)) && !/\p{C}/u.test(character)
      ? character
      : UNKNOWN
  }

  const known = new Map(codes.map((code) => [code, knownText(code)]))
  const texts = new Map(codes.map((code) => [code, known.get(code) ?? likelyText(code)]))
  for (const glyph of glyphs) {
    const code = codeOf(glyph)
    glyph.isMapped = known.get(code) !== undefined
    glyph.text = texts.get(code) ?? UNKNOWN
  }
}

function codeOf({ text }: Glyph): number {
  return text.codePointAt(0) ?? 0
}

/** A blank and a dash can be told by their boxes alone. */
function textOfShape({ glyph: { y, style }, ink: { left, top, right, bottom } }: Unmapped): string | undefined {
  if (style.degrees !== 0) return undefined
  const [width, low, high] = [(right - left) / style.size, (y - bottom) / style.size, (y - top) / style.size]
  // PDFium makes the box of a glyph without an outline one em high.
  if (Math.abs(low) + Math.abs(high - 1) < 0.002) return ' '
  if (low < 0.15 || high > 0.45 || high - low > 0.12 || width < 0.2) return undefined
  return width < 0.4 ? '-' : width < 0.8 ? '−' : '—'
}

/** It opens a line, well clear of a letter. */
function isBullet(
  before: Glyph | undefined,
  { x, y, width, style: { size } }: Glyph,
  next: Glyph | undefined,
): boolean {
  const opensLine = !before || Math.abs(before.y - y) > size / 2
  return (
    opensLine && !!next && Math.abs(next.y - y) < size / 2 && next.x - x - width > size / 2 && /\p{L}/u.test(next.text)
  )
}

function fontsOn({ pdfium, document, number }: Page): Font[] {
  const { objects } = copyOf(pdfium, document, number, 1)
  return [...objects.values()].flatMap((object) => {
    const type = /\/Subtype\/(Type[013]|MMType1|TrueType)\b/.exec(object.text)?.[1]
    if (!type) return []
    const name = /\/BaseFont\/(?:[A-Z]{6}\+)?([^\s/<>[]*)/.exec(object.text)?.[1] ?? ''
    const encoding = objects.get(linksAt(object, 'Encoding')[0] ?? '') ?? object
    const widths = arrayAt(object, 'Widths', objects)
    const firstCode = Number(/\/FirstChar (\d+)/.exec(object.text)?.[1])
    const unit = Number(arrayAt(object, 'FontMatrix', objects)[0] ?? 0.001)
    const glyphs: Font['glyphs'] = new Map()
    let code = 0
    for (const item of arrayAt(encoding, 'Differences', objects)) {
      if (item.startsWith('/'))
        glyphs.set(code, { name: item.slice(1), width: Number(widths[code - firstCode]) * unit })
      code = item.startsWith('/') ? code + 1 : Number(item)
    }
    return { name: name.replace(/#(\w\w)/g, (_, hex: string) => Buffer.from(hex, 'hex').toString()), type, glyphs }
  })
}

/** The numbers and names in an array, which may be an object of its own. */
function arrayAt(object: PdfObject, key: string, objects: Objects): string[] {
  const inline = new RegExp(String.raw`/${key}\[([^\]]*)`).exec(object.text)?.[1]
  return (inline ?? objects.get(linksAt(object, key)[0] ?? '')?.text)?.match(/\/?[^\s/[\]]+/g) ?? []
}
