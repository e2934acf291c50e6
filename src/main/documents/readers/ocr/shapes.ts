import type { Bbox } from 'tesseract.js'
import type { Grey } from './grey'

/** Pixels that follow each other in a row, up to but without `x1`. */
export interface Stretch {
  y: number
  x0: number
  x1: number
}

/** Stretches that touch, and the box around them. */
export interface Shape extends Bbox {
  stretches: Stretch[]
}

/** Those darker than `limit`, row by row. */
export function darkStretchesOf({ width, height, pixels }: Grey, limit: number, shortest: number): Stretch[] {
  const stretches: Stretch[] = []
  for (let y = 0; y < height; y++) {
    const row = y * width
    for (let x = 0; x < width; x++) {
      if ((pixels[row + x] ?? 0) >= limit) continue
      const x0 = x
      while (x < width && (pixels[row + x] ?? 0) < limit) x++
      if (x - x0 >= shortest) stretches.push({ y, x0, x1: x })
    }
  }
  return stretches
}

/** Joins stretches, given row by row, that are at most `gap` apart in one row or in two that follow each other. */
export function shapesOf(stretches: readonly Stretch[], gap: number): Shape[] {
  const parents = Int32Array.from(stretches.keys())
  const rootOf = (index: number): number => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index] ?? 0] ?? 0
    return index
  }
  let first = 0
  for (const [index, { y, x0, x1 }] of stretches.entries()) {
    const isPassed = (other?: Stretch): boolean => !!other && (other.y < y - 1 || (other.y < y && other.x1 + gap < x0))
    while (isPassed(stretches[first])) first++
    for (let at = first; stretches[at]?.y === y - 1 && (stretches[at]?.x0 ?? 0) <= x1 + gap; at++) {
      parents[rootOf(index)] = rootOf(at)
    }
    const before = stretches[index - 1]
    if (before?.y === y && x0 - before.x1 <= gap) parents[rootOf(index)] = rootOf(index - 1)
  }
  const shapes = new Map<number, Shape>()
  for (const [index, stretch] of stretches.entries()) {
    const { y, x0, x1 } = stretch
    const shape = shapes.get(rootOf(index)) ?? { x0, y0: y, x1, y1: y, stretches: [] }
    if (shape.stretches.push(stretch) === 1) shapes.set(rootOf(index), shape)
    shape.x0 = Math.min(shape.x0, x0)
    shape.x1 = Math.max(shape.x1, x1)
    shape.y1 = y + 1
  }
  return [...shapes.values()]
}

export function widthOf({ x0, x1 }: Bbox): number {
  return x1 - x0
}

export function heightOf({ y0, y1 }: Bbox): number {
  return y1 - y0
}

export function medianOf(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0
}
