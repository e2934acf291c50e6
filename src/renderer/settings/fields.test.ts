import { expect, test } from 'vitest'
import { amountOf } from './fields'

test.each([
  [' ', null],
  ['$0.50', 0.5],
  ['.5', 0.5],
  ['2.', 2],
  ['200,000', 200_000],
  ['0,50', Number.NaN],
  ['0,500', Number.NaN],
  ['50k', Number.NaN],
  ['-1', Number.NaN],
])('"%s" is %s', (typed, amount) => {
  expect(amountOf(typed)).toBe(amount)
})
