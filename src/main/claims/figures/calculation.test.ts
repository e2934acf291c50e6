import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { checkCalculation } from './calculation'

const evidence = [
  'Trips fell from 412,000 to 268,000 in 2019-20, and 35% were by night.',
  'The 40 boats cost 1.2 million, and each of nine routes £144,000. Der Preis ist 4,20.',
]

it.each([
  ['412,000 - 268,000', 144_000],
  ['268,000 − 412,000', -144_000],
  ['(412000-268000)/412000*100', 34.951456],
  ['1.2 million / 40', 30_000],
  ['$1.2M ÷ 40', 30_000],
  ['£144,000 × 9', 1_296_000],
  ['40 x 4.20', 168],
  ['412.000 * 35%', 144_200],
  ['1 - 0.35', 0.65],
  ['(412,000 + 268,000) / 2', 340_000],
  ['412,000 - 268,000 - 40 * 9', 143_640],
  ['(268000 / 412000) ^ (1 / 4) - 1', -0.101931],
  ['-40 ^ 1 ^ 9', -40],
  ['144,000 / 12', 12_000],
  ['2020-2019', 1],
  ['40 boats * 9 routes = 999', 360],
])('works out %s', (expression, value) => {
  expect(checkCalculation(expression, evidence)).toEqual({ ok: true, value: expect.closeTo(value, 5) })
})

it.each([
  ['42', 'The calculation only states a number, without working it out.'],
  ['-(412,000)', 'The calculation only states a number, without working it out.'],
  ['6 * 7', 'The calculation uses 6, which the cited sources do not state.'],
  ['415,000 - 250,000', 'The calculation uses 415,000 and 250,000, which the cited sources do not state.'],
  ['40 + 12', 'The calculation uses 12, which the cited sources do not state.'],
  ['40 * 0 + 100', 'The calculation uses 0, which the cited sources do not state.'],
  ['24 * 365', 'The calculation uses no figure from the cited sources.'],
  ['40 / (9 - 9)', 'The calculation has no finite result.'],
])('refuses %s', (expression, reason) => {
  expect(checkCalculation(expression, evidence)).toEqual({ ok: false, reason })
})

it.each(['', '40 +', '(40 + 9', '40 + 9)', '40 9', 'max(40, 9)', '('.repeat(10_000)])('cannot read text %#', (text) => {
  expect(checkCalculation(text, evidence)).toEqual({
    ok: false,
    reason: 'The calculation could not be read as arithmetic.',
  })
})

it('follows the usual precedence for any stated inputs', async () => {
  const input = fc.integer({ min: 1, max: 1e6 })
  await fc.assert(
    fc.property(input, input, input, (a, b, c) => {
      const [x, y, z] = [a, b, c].map((value) => value.toLocaleString('en'))
      const result = checkCalculation(`${x} - ${y} / ${z} * (${x} + ${y})`, [`${a}; ${b}; ${c}`])
      expect(result).toEqual({ ok: true, value: a - (b / c) * (a + b) })
    }),
    { seed: 1 },
  )
})
