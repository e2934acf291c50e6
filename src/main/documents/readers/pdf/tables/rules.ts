import type { Fill, Point } from '../drawing'

/** In points: how far apart the pieces of one rule may be. */
const SLACK = 1.6
/** In points. Anything taller is the ground of a page or a panel. */
const TALLEST_SHADE = 250

/** A drawn line that runs along one axis from `from` to `to`, at `at` on the other. */
export interface Rule {
  at: number
  from: number
  to: number
}

export type Grid = Record<'across' | 'down', Rule[]>

export interface Rules extends Grid {
  /** The rules across, and the upper and lower edges of shading, from the top down. */
  rowEdges: Rule[]
}

/** The level and upright lines among `lines`, each made whole from the pieces that it was drawn in. */
export function rulesOf(lines: readonly Point[][], shades: readonly Point[][]): Rules {
  const rules: Grid = { across: [], down: [] }
  for (const [[x0, y0] = [0, 0], [x1, y1] = [0, 0]] of lines) {
    if (Math.abs(y1 - y0) < 0.5) rules.across.push({ at: y0, from: Math.min(x0, x1), to: Math.max(x0, x1) })
    else if (Math.abs(x1 - x0) < 0.5) rules.down.push({ at: x0, from: Math.min(y0, y1), to: Math.max(y0, y1) })
  }
  const across = joined(rules.across)
  const edges = shades.flatMap(([[x0, y0] = [0, 0], [x1, y1] = [0, 0]]) =>
    [y0, y1].map((at) => ({ at, from: Math.min(x0, x1), to: Math.max(x0, x1) })),
  )
  const rowEdges = edges.length === 0 ? across : joined([...across.map((rule) => ({ ...rule })), ...edges])
  return { across, down: joined(rules.down), rowEdges }
}

/** Two opposite corners of each coloured area. Word shades a cell, and then each line in it again. */
export function shadesOf(fills: readonly Fill[]): Point[][] {
  const shades: Point[][] = []
  let outer = { left: 0, top: 0, right: 0, bottom: 0 }
  for (const { area, colour } of fills) {
    const { left, top, right, bottom } = area
    const isWithin =
      left > outer.left - 1 && top > outer.top - 1 && right < outer.right + 1 && bottom < outer.bottom + 1
    if (isWithin || !colour || colour.every((level) => level === 255) || bottom - top > TALLEST_SHADE) continue
    outer = area
    shades.push([
      [left, top],
      [right, bottom],
    ])
  }
  return shades
}

function joined(pieces: Rule[]): Rule[] {
  let at = -Infinity
  for (const piece of pieces.sort((a, b) => a.at - b.at)) piece.at = at = piece.at - at > SLACK ? piece.at : at
  const rules: Rule[] = []
  for (const piece of pieces.sort((a, b) => a.at - b.at || a.from - b.from)) {
    const last = rules.at(-1)
    if (last?.at === piece.at && piece.from <= last.to + SLACK) last.to = Math.max(last.to, piece.to)
    else rules.push(piece)
  }
  return rules.filter(({ from, to }) => to - from > 4)
}
