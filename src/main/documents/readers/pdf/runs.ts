import { attachAccents } from './accents'
import type { Span } from './geometry'
import type { Glyph } from './glyphs'
import { correctSizes, turnStacked } from './pens'

/** A piece of text in one font on one baseline, in points on the page as shown, with y downwards. */
export interface Run extends Pick<Span, 'text' | 'size' | 'font' | 'followsSpace'> {
  x: number
  y: number
  length: number
  /** Clockwise from rightwards. */
  degrees: number
}

/** The glyphs of a run, in the order of reading, with how far they reach along the first one's baseline. */
export interface GlyphRun {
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
  correctSizes(glyphs)
  const runs: GlyphRun[] = []
  let run: GlyphRun | undefined
  for (const glyph of turnStacked(attachAccents(glyphs))) {
    if (run && extend(run, glyph)) continue
    run = { words: [[glyph]], first: glyph, start: 0, end: glyph.width, script: scriptOf(glyph.text) }
    runs.push(run)
  }
  return runs.sort((a, b) => a.first.pen.order - b.first.pen.order)
}

export function runOf({ words, first, start, end }: GlyphRun): Run {
  const { font, size, degrees, cos, sin } = first.pen
  let text = ''
  for (const word of words) {
    if (text !== '') text += ' '
    for (const glyph of word) text += glyph.text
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
  const { pen, x, y } = run.first
  const em = pen.size
  const other = glyph.pen
  if (other.font !== pen.font || Math.abs(other.size - em) > em / 50 || Math.abs(other.degrees - pen.degrees) > 1)
    return false
  if (Math.abs((glyph.y - y) * pen.cos - (glyph.x - x) * pen.sin) > em / 8) return false
  const script = scriptOf(glyph.text)
  if (script !== 'either' && (script === 'right-to-left') !== (run.script === 'right-to-left')) return false
  const start = (glyph.x - x) * pen.cos + (glyph.y - y) * pen.sin
  const end = start + glyph.width
  const gap = run.script === 'right-to-left' ? run.start - end : start - run.end
  if (gap > em * WIDEST_GAP || gap < -em * DEEPEST_OVERLAP) return false
  // Inside a right-to-left run, a glyph that lies to the right was put there by a change of direction.
  if (run.script === 'right-to-left' && start > run.start + em / 20 && !/\p{M}/u.test(glyph.text)) return false
  const word = run.words.at(-1)
  const last = word?.at(-1)
  if (isOverprint(glyph, last)) return true
  const overhang = glyph.space === 'supposed' && last?.text === 'f' ? OVERHANG : 0
  if (gap > em * (WORD_GAP[glyph.space] - overhang)) run.words.push([glyph])
  else word?.push(glyph)
  run.start = Math.min(run.start, start)
  run.end = Math.max(run.end, end)
  return true
}

function isOverprint(glyph: Glyph, last: Glyph | undefined): boolean {
  return (
    last?.text === glyph.text &&
    last.pen !== glyph.pen &&
    Math.abs(last.x - glyph.x) + Math.abs(last.y - glyph.y) < glyph.pen.size / 10
  )
}

function scriptOf(text: string): Script {
  if (text >= 'a' && text < '{') return 'left-to-right'
  if (/[\d\u0660-\u0669\u06F0-\u06F9]/.test(text)) return 'left-to-right'
  if (/[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/.test(text)) return 'right-to-left'
  return /\p{L}/u.test(text) ? 'left-to-right' : 'either'
}
