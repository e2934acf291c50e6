import { isUnspaced } from '../../join-lines'
import type { Glyph, Pen } from './glyphs'

/** In ems: the top of an upright character above its baseline, and the room that a line keeps below it. */
const ASCENT = 0.88
const DESCENT = 0.2

/** A Type 3 font has units of its own, so its stated size means nothing, and its letters' widths must tell. */
export function correctSizes(glyphs: readonly Glyph[]): void {
  const unnamed = glyphs.filter(({ pen }) => pen.font.startsWith('unnamed'))
  for (const set of Map.groupBy(unnamed, ({ pen }) => `${pen.font} ${pen.size.toPrecision(2)}`).values()) {
    const size = (2 * set.reduce((sum, { width }) => sum + width, 0)) / set.length
    for (const { pen } of set) if (size > pen.size * 3 || (size > 0 && size < pen.size / 4)) pen.size = size
  }
}

/** Vertical text comes as upright characters, each under the last. This gives them the direction that they run in. */
export function turnStacked(glyphs: readonly Glyph[]): readonly Glyph[] {
  const stacked: { upper: Pen; lower: Pen }[] = []
  glyphs.forEach((glyph, index) => {
    const next = glyphs[index + 1]
    if (next && isStacked(glyph, next)) stacked.push({ upper: glyph.pen, lower: next.pen })
  })
  // Characters placed one by one are as likely a narrow column of a table, unless they are most of the page.
  const isVerticalPage = stacked.length > glyphs.length / 2
  const vertical = stacked.flatMap(({ upper, lower }) => (isVerticalPage || upper === lower ? [upper, lower] : []))
  if (vertical.length === 0) return glyphs
  const turned = new Map(vertical.map((pen) => [pen, turn(pen)]))
  return glyphs.map((glyph, index) => {
    const { cos, sin, size } = glyph.pen
    const isAlone = glyphs[index - 1]?.pen !== glyph.pen && glyphs[index + 1]?.pen !== glyph.pen
    const pen = turned.get(glyph.pen) ?? (isVerticalPage && isAlone && isUnspaced(glyph.text) && turn(glyph.pen))
    if (!pen) return glyph
    const x = glyph.x + (DESCENT * cos + ASCENT * sin) * size
    const y = glyph.y + (DESCENT * sin - ASCENT * cos) * size
    return { ...glyph, x, y, width: size, pen }
  })
}

function isStacked({ x, y, pen, text }: Glyph, next: Glyph): boolean {
  const along = (next.x - x) * pen.cos + (next.y - y) * pen.sin
  const down = (next.y - y) * pen.cos - (next.x - x) * pen.sin
  return Math.abs(along) < pen.size * 0.3 && Math.abs(down - pen.size) < pen.size * 0.3 && isUnspaced(text)
}

function turn(pen: Pen): Pen {
  return { ...pen, degrees: pen.degrees + 90, cos: -pen.sin, sin: pen.cos }
}
