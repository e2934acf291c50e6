import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Snapshot } from '@shared/snapshot'
import { rowsOf } from './source-rows'

const snapshot: Pick<Snapshot, 'blocks' | 'pages'> = {
  blocks: [
    { kind: 'heading', start: 0, end: 5 },
    { kind: 'paragraph', start: 7, end: 20 },
    { kind: 'row', start: 22, end: 30 },
    { kind: 'row', start: 31, end: 40 },
  ],
  pages: [
    { page: 1, start: 0, end: 20 },
    { page: 2, start: 21, end: 21 },
    { page: 3, start: 22, end: 40 },
  ],
}

test('each page with text is marked at its first row', () => {
  expect(rowsOf(snapshot, { start: 8, end: 9 }).map((row) => row.opensPage)).toEqual([1, null, 3, null])
})

test('a passage across blocks is one row, set like its last block', () => {
  expect(rowsOf(snapshot, { start: 2, end: 10 })[0]).toEqual({
    kind: 'paragraph',
    start: 0,
    end: 20,
    opensPage: 1,
    highlighted: true,
  })
})

test('any passage lies whole in exactly one row, and no text is shown twice', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 0, max: 37 }), fc.integer({ min: 3, max: 40 }), (start, length) => {
      const end = Math.min(40, start + length)
      const rows = rowsOf(snapshot, { start, end })
      expect(rows.filter((row) => row.highlighted).map((row) => row.start <= start && end <= row.end)).toEqual([true])
      const edges = rows.flatMap((row) => [row.start, row.end])
      expect(edges).toEqual(edges.toSorted((a, b) => a - b))
    }),
  )
})
