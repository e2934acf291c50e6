import { expect, test } from 'vitest'
import { cellsOf, tableHeadOf } from './cells'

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

test('a table’s head is its caption and its columns, of which the first may have no name', () => {
  expect(tableHeadOf('In CHF\n| Sales | | Profit')).toEqual({ caption: 'In CHF', columns: ['', 'Sales', '', 'Profit'] })
  expect(tableHeadOf('Mill | Sacks')).toEqual({ caption: null, columns: ['Mill', 'Sacks'] })
})
