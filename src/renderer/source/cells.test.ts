import { expect, test } from 'vitest'
import { cellsOf } from './cells'

test.each([
  ['a | b c | 4', ['a', 'b c', '4']],
  ['a |  | c', ['a', '', 'c']],
  ['a | | c', ['a', '', 'c']],
  ['| b', ['', 'b']],
  ['a|b | c', ['a|b', 'c']],
])('the cells of %j', (row, cells) => {
  const text = `Before\n${row}\nAfter`
  const ranges = cellsOf(text, { start: 7, end: 7 + row.length })
  expect(ranges.map(({ start, end }) => text.slice(start, end))).toEqual(cells)
})
