import { expect, test } from 'vitest'
import { missesTarget, renderTable } from './table.js'

const start = {
  benchmark: 'window',
  measure: 'Start',
  value: 1144,
  unit: 'ms',
  baseline: { name: 'empty', value: 692 },
}

test.each([
  [{ ...start, target: { of: 'ratio', most: 1.5 } }, true],
  [{ ...start, target: { of: 'ratio', most: 2 } }, false],
  [{ ...start, target: { of: 'value', least: 1144 } }, false],
  [{ ...start, baseline: undefined, target: { of: 'ratio', most: 2 } }, true],
  [{ ...start, value: null, target: { of: 'value', most: 2 } }, true],
  [start, false],
])('%j misses its target: %s', (row, isMissed) => {
  expect(missesTarget(row)).toBe(isMissed)
})

test('a figure stands beside its baseline, and a miss is marked', () => {
  expect(renderTable([{ ...start, target: { of: 'ratio', most: 1.5 } }]).split('\n')[2]).toBe(
    '| window    | Start   | 1,144 ms | 692 ms, empty | 1.65× | ≤ 1.5×, **missed** |',
  )
})
