import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Snapshot } from '@shared/document/snapshot'
import { sourceRowsOf } from './source-rows'

const snapshot: Pick<Snapshot, 'blocks' | 'pages' | 'tables'> = {
  tables: [],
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
  expect(sourceRowsOf(snapshot, { start: 8, end: 9 }).map((row) => row.opensPage)).toEqual([1, null, 3])
})

test('a passage across blocks is one row, set like its last block', () => {
  expect(sourceRowsOf(snapshot, { start: 2, end: 10 })[0]).toEqual({
    kind: 'paragraph',
    start: 0,
    end: 20,
    opensPage: 1,
    highlighted: true,
    part: null,
  })
})

test('a long table is set in parts, and the next table starts another', () => {
  const kinds = ['header-row', ...Array<'row'>(50).fill('row'), 'row'] as const
  const blocks = kinds.map((kind, index) => ({ kind, start: 10 * index, end: 10 * index + 9 }))
  const head = { page: null, caption: null, unit: null, header: [] }
  const tables = [
    { ...head, start: 0, end: 509 },
    { ...head, start: 510, end: 519 },
  ]
  const rows = sourceRowsOf({ blocks, pages: [], tables }, { start: 450, end: 459 })
  expect(rows.map(({ part, highlighted }) => [part?.table?.start, part?.rows.length, highlighted])).toEqual([
    [0, 40, false],
    [0, 11, true],
    [510, 1, false],
  ])
})

test('whatever the passage, every block is shown once and in order', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 0, max: 37 }), fc.integer({ min: 3, max: 40 }), (start, length) => {
      const rows = sourceRowsOf(snapshot, { start, end: Math.min(40, start + length) })
      expect(rows.some((row) => row.highlighted)).toBe(true)
      for (const block of snapshot.blocks) {
        expect(rows.filter((row) => row.start <= block.start && block.end <= row.end)).toHaveLength(1)
      }
      const edges = rows.flatMap((row) => [row.start, row.end])
      expect(edges).toEqual(edges.toSorted((a, b) => a - b))
    }),
  )
})
