import type { DraftBlock, Run } from '../../../reader'
import { joinRuns } from '../../../structure/spans'
import { isShown, linesOf, withHandles } from '../annotations/places'
import { areaOf, type Drawing } from '../drawing'
import type { Page } from '../pdfium'
import type { Glyph } from '../glyphs'
import { rewritten } from '../layout/blocks'

const STRIKE_OUT = 12
/** In ems above the baseline. An underline or a rule is lower, and an overline or a fraction's bar is higher. */
const LOWEST = 0.14
const HIGHEST = 0.52

/** A straight line, measured along and across the direction of writing. */
interface Stroke {
  start: number
  end: number
  level: number
  lines: Drawing['lines']
}

/** Marks the glyphs that a drawn line or an annotation strikes out. Returns the other lines, which may be a table's. */
export function markStruck(page: Page, glyphs: readonly Glyph[], { lines, shown }: Drawing): Drawing['lines'] {
  const areas = withHandles(page, (handles) =>
    handles
      .filter((handle) => page.pdfium.api.FPDFAnnot_GetSubtype(handle) === STRIKE_OUT && isShown(page, handle))
      .flatMap((handle) => linesOf(page, shown, handle)),
  )
  for (const { left, top, right, bottom } of areas) {
    for (const glyph of glyphs) {
      const { cos, sin, size } = glyph.style
      const x = glyph.x + (cos * glyph.width) / 2 + sin * size * 0.3
      const y = glyph.y + (sin * glyph.width) / 2 - cos * size * 0.3
      if (x > left && x < right && y > top && y < bottom) glyph.isStruck = true
    }
  }
  if (lines.length === 0) return lines
  const strokesByTurn: Stroke[][] = []
  const crossed = new Map<Stroke, Glyph[]>()
  let near = { baseline: NaN, size: NaN, strokes: [] as Stroke[] }
  for (const glyph of glyphs) {
    const { cos, sin, size, degrees, isPainted } = glyph.style
    if (!isPainted || Math.abs(cos * sin) > 1e-6) continue
    const baseline = glyph.y * cos - glyph.x * sin
    if (baseline !== near.baseline || size !== near.size) {
      const all = (strokesByTurn[Math.round(degrees / 90) + 2] ??= strokesOf(lines, cos, sin))
      near = {
        baseline,
        size,
        strokes: all.filter(({ level }) => level < baseline - LOWEST * size && level > baseline - HIGHEST * size),
      }
    }
    if (near.strokes.length === 0) continue
    const middle = startOf(glyph) + glyph.width / 2
    for (const stroke of near.strokes) {
      if (middle > stroke.start && middle < stroke.end)
        (crossed.get(stroke) ?? crossed.set(stroke, []).get(stroke))?.push(glyph)
    }
  }
  const strikes = [...crossed].filter(([stroke, own]) => isStrike(stroke, own))
  for (const [, own] of strikes) for (const glyph of own) glyph.isStruck = true
  const used = new Set(strikes.flatMap(([stroke]) => stroke.lines))
  return lines.filter((line) => !used.has(line))
}

/** It fits the words that it crosses, as a chart's line or a rule behind a label does not. */
function isStrike({ start, end }: Stroke, glyphs: readonly Glyph[]): boolean {
  const em = glyphs[0]?.style.size ?? 0
  const from = glyphs.reduce((least, glyph) => Math.min(least, startOf(glyph)), Infinity)
  const to = glyphs.reduce((most, glyph) => Math.max(most, startOf(glyph) + glyph.width), -Infinity)
  const isFitted = from - start < em && end - to < em && end - start > (to - from) * 0.85
  // A bar through one letter makes another letter, such as ħ.
  const isWord = glyphs.length > 1 || /[\daAI]/.test(glyphs[0]?.text ?? '')
  return isFitted && isWord && glyphs.some(({ text }) => /[\p{L}\d]/u.test(text))
}

function startOf({ x, y, style }: Glyph): number {
  return x * style.cos + y * style.sin
}

/** The lines that run in one direction, with those that continue each other joined. */
function strokesOf(lines: Drawing['lines'], cos: number, sin: number): Stroke[] {
  const pieces: Stroke[] = []
  for (const line of lines) {
    const { left: start, top, right: end, bottom } = areaOf([cos, -sin, sin, cos, 0, 0], ...line[0], ...line[1])
    if (bottom - top < 0.5) pieces.push({ start, end, level: Math.round(top * 4) / 4, lines: [line] })
  }
  const strokes: Stroke[] = []
  for (const piece of pieces.sort((a, b) => a.level - b.level || a.start - b.start)) {
    const last = strokes.at(-1)
    if (last?.level === piece.level && piece.start < last.end + 1) {
      last.end = Math.max(last.end, piece.end)
      last.lines.push(...piece.lines)
    } else strokes.push(piece)
  }
  return strokes
}

// Layout works on strings, so struck letters pass through it marked by private characters, which no glyph's text has.
// It judges a line by its first and last character, so the marks stand just inside those.
const AFTER_FIRST = '\uE000'
const BEFORE_LAST = '\uE001'
const AFTER_ONLY = '\uE002'
const MARK = /[\uE000-\uE002]/g
const MARKED_WORDS = /((?:(?:.\uE002|.\uE000[^\uE000-\uE002]*\uE001.)(?: (?=.[\uE000\uE002]))?)+)/u

/** The text of a word, for layout. */
export function markedText(word: readonly Glyph[]): string {
  let text = ''
  let struck = ''
  for (const glyph of word) {
    if (glyph.isStruck) struck += glyph.text
    else {
      text += struck === '' ? glyph.text : marked(struck) + glyph.text
      struck = ''
    }
  }
  return struck === '' ? text : text + marked(struck)
}

function marked(letters: string): string {
  const [first = '', ...rest] = letters.normalize('NFC')
  const last = rest.pop()
  return last === undefined ? first + AFTER_ONLY : first + AFTER_FIRST + rest.join('') + BEFORE_LAST + last
}

/** Turns the marks in a text that has been laid out into `[struck out: …]`. */
export function withStruckText(text: string): string {
  return joinRuns(runsOf({ text }))
}

/** The same for a block, which also gains the runs that make spans. */
export function withStruckRuns(block: DraftBlock): DraftBlock {
  if (block.text.search(MARK) < 0) return block
  const { text, type, runs = [{ text }] } = block
  return {
    ...rewritten(block, withStruckText),
    type: type && { ...type, firstLine: withStruckText(type.firstLine) },
    runs: runs.flatMap(runsOf),
  }
}

function runsOf(run: Run): Run[] {
  return run.text
    .split(MARKED_WORDS)
    .map((text, index) => ({ ...run, text: text.replace(MARK, ''), isStruck: index % 2 === 1 }))
    .filter(({ text }) => text !== '' || run.text === '')
}
