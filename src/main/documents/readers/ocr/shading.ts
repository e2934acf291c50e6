import type { Bbox } from 'tesseract.js'
import { FAINTEST_INK, type Grey } from './grey'

/** In pixels. Even areas are looked for in squares of this side. */
const TILE = 3
/** How far the tones of one area may differ. */
const TOLERANCE = 16
/** In tiles: the smallest cell that holds a figure. */
const NARROWEST = 15
const LOWEST = 6
const UNEVEN = -1000

/** An area of one tone: for each column of tiles that it reaches, its first and last row. */
interface Area {
  tone: number
  tiles: number
  columns: Map<number, { top: number; bottom: number }>
}

/**
 * Redraws the writing on each shaded or dark area as ink on paper, since Tesseract takes such an area for a picture.
 * Returns the boxes of those that were dark.
 */
export function removeShading(image: Grey, paper: number): Bbox[] {
  const { width, pixels } = image
  const original = { ...image, pixels: pixels.slice() }
  return areasOf(image, paper).flatMap((area) => {
    const box = boxOfGround(area, original)
    if (!box) return []
    const { tone, columns } = area
    const contrast = Math.max(tone, 255 - tone)
    for (const [column, { top, bottom }] of columns) {
      for (let y = top * TILE; y < (bottom + 1) * TILE; y++) {
        for (let at = y * width + column * TILE, end = at + TILE; at < end; at++) {
          pixels[at] = paper * (1 - Math.abs((original.pixels[at] ?? 0) - tone) / contrast)
        }
      }
    }
    return tone < paper / 2 ? [box] : []
  })
}

function areasOf({ width, height, pixels }: Grey, paper: number): Area[] {
  const [across, down] = [Math.floor(width / TILE), Math.floor(height / TILE)]
  const tones = new Int16Array(across * down).fill(UNEVEN)
  for (let tile = 0; tile < tones.length; tile++) {
    const corner = (Math.floor(tile / across) * width + (tile % across)) * TILE
    if (Math.abs((pixels[corner] ?? 0) - paper) <= TOLERANCE / 2) continue
    tones[tile] = toneOfTile(pixels, corner, width)
  }
  // An upright rule is thinner than three tiles, and must not join a dark header to the rest of its grid.
  const even = tones.slice()
  const isEven = (tile: number): boolean => (even[tile] ?? UNEVEN) !== UNEVEN
  const isThick = (tile: number, step: number): boolean =>
    isEven(tile - step)
      ? isEven(tile + step) || isEven(tile - 2 * step)
      : isEven(tile + step) && isEven(tile + 2 * step)
  for (let tile = 0; tile < tones.length; tile++) {
    if (isEven(tile) && !isThick(tile, 1) && isThick(tile, across)) tones[tile] = UNEVEN
  }

  const areas: Area[] = []
  for (let seed = 0; seed < tones.length - across - 1; seed++) {
    const start = tones[seed] ?? UNEVEN
    if (start === UNEVEN || Math.abs(start - paper) <= TOLERANCE) continue
    const isAlike = (tile: number): boolean => Math.abs((tones[tile] ?? UNEVEN) - start) <= TOLERANCE
    if (!isAlike(seed + across + 1)) continue
    const columns: Area['columns'] = new Map()
    let [tiles, sum] = [0, 0]
    const waiting = [seed]
    for (let tile = waiting.pop(); tile !== undefined; tile = waiting.pop()) {
      if (!isAlike(tile)) continue
      tiles++
      sum += tones[tile] ?? 0
      tones[tile] = UNEVEN
      const [x, y] = [tile % across, Math.floor(tile / across)]
      const column = columns.get(x)
      if (!column) columns.set(x, { top: y, bottom: y })
      else if (y < column.top) column.top = y
      else if (y > column.bottom) column.bottom = y
      if (x > 0) waiting.push(tile - 1)
      if (x < across - 1) waiting.push(tile + 1)
      waiting.push(tile - across, tile + across)
    }
    if (columns.size >= NARROWEST) areas.push({ tone: sum / tiles, tiles, columns })
  }
  return areas
}

function toneOfTile(pixels: Uint8Array, corner: number, width: number): number {
  let least = 255
  let most = 0
  let sum = 0
  for (let row = corner; row < corner + TILE * width; row += width) {
    for (let at = row; at < row + TILE; at++) {
      const tone = pixels[at] ?? 0
      least = Math.min(least, tone)
      most = Math.max(most, tone)
      sum += tone
    }
  }
  return most - least <= 3 * TOLERANCE ? sum / (TILE * TILE) : UNEVEN
}

/** Null unless the area has a plain outline and writing on it, unlike a large letter or the bar of a chart. */
function boxOfGround({ tone, tiles, columns }: Area, { width, pixels }: Grey): Bbox | null {
  const edges = [...columns].sort(([a], [b]) => a - b).map(([x, ends]) => ({ x, ...ends }))
  const top = Math.min(...edges.map((edge) => edge.top))
  const bottom = Math.max(...edges.map((edge) => edge.bottom)) + 1
  let [enclosed, steps] = [0, 0]
  for (const [index, edge] of edges.entries()) {
    const before = edges[index - 1] ?? edge
    enclosed += edge.bottom - edge.top + 1
    steps += Math.abs(edge.top - before.top) + Math.abs(edge.bottom - before.bottom)
  }
  const height = bottom - top
  if (enclosed < LOWEST * edges.length || tiles < enclosed * 0.4 || steps > 2.2 * height + edges.length / 4) return null

  let strokes = 0
  for (let row = top; row < bottom; row++) {
    let [count, wasInk] = [0, true]
    for (const edge of edges) {
      const isInside = row > edge.top && row < edge.bottom
      for (let at = (row * width + edge.x) * TILE, end = at + TILE; at < end; at++) {
        const isInk = !isInside || Math.abs((pixels[at] ?? 0) - tone) > 2 * FAINTEST_INK
        if (isInk && !wasInk && isInside) count++
        wasInk = isInk
      }
    }
    strokes = Math.max(strokes, count)
  }
  const isCell = enclosed > 0.93 * height * edges.length && tiles > 0.8 * enclosed
  const left = edges[0]?.x ?? 0
  if (strokes < (isCell ? 1 : 4)) return null
  return { x0: left * TILE, y0: top * TILE, x1: (left + edges.length) * TILE, y1: bottom * TILE }
}
