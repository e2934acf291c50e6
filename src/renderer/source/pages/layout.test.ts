import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { turnBox } from '@shared/document/boxes'
import type { Box } from '@shared/document/snapshot'
import { anchorAt, anchorOn, layOut, pointOf, zoomFor, ZOOMS } from './layout'

const letter = { width: 612, height: 792 }
const sizes = [letter, { width: 792, height: 612 }, letter]
const pane = { width: 460, height: 400 }

test('a quote’s first line begins in the pane, at any zoom and wherever the rest of it lies', async () => {
  const share = fc.double({ min: 0, max: 0.5, noNaN: true })
  const lines = fc.array(fc.tuple(share, share, share, share), { minLength: 1, maxLength: 4 })
  await fc.assert(
    fc.property(lines, fc.nat(2), fc.constantFrom(...ZOOMS), (boxes, index, zoom) => {
      const layout = layOut(sizes, pane.width, zoom)
      const middle = pointOf(layout, anchorOn(boxes, index, layout, pane))
      const start = pointOf(layout, { index, x: boxes[0]![0], y: boxes[0]![1] })
      expect(Math.abs(start.x - middle.x)).toBeLessThanOrEqual(pane.width / 2 + 0.01)
      expect(Math.abs(start.y - middle.y)).toBeLessThanOrEqual(pane.height / 2 + 0.01)
    }),
    { seed: 1 },
  )
})

test('an anchor names the same spot of the same page after a zoom', () => {
  const [small, large] = [layOut(sizes, pane.width, 1), layOut(sizes, pane.width, 3)]
  const { x, y } = pointOf(large, anchorAt(small, 121, 700))
  expect(pointOf(small, anchorAt(large, x, y))).toEqual({ x: expect.closeTo(121), y: expect.closeTo(700) })
})

test('a column is enlarged to be read, and a full-width paragraph is not cut off', () => {
  const linesOf = (width: number): Box[] => [0.3, 0.32].map((top) => [0.05, top, width, 0.015])
  expect(zoomFor(linesOf(0.4), letter, pane)).toBe(1.9)
  expect(zoomFor(linesOf(0.92), letter, pane)).toBe(1)
})

test('a box in the top left corner goes clockwise round the page', () => {
  expect([1, 2, 3].map((turns) => turnBox([0, 0, 0.5, 0.25], turns))).toEqual([
    [0.75, 0, 0.25, 0.5],
    [0.5, 0.75, 0.5, 0.25],
    [0, 0.5, 0.25, 0.5],
  ])
})
