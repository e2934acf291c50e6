import { expect, test } from 'vitest'
import { Pace, retryHintOf } from './waiting'

test('a pace spreads starts over its window, and books nothing for the impatient', () => {
  let now = 0
  const pace = new Pace(() => now)
  const book = (patienceMs: number) => pace.book({ requests: 2, perMs: 1000 }, patienceMs)
  expect([book(0), book(0), book(999), book(1000), book(1000), book(5000)]).toEqual([0, 0, null, 1000, 1000, 2000])
  now = 9000
  expect(book(0)).toBe(0)
})

test.each([
  ['3', 3000],
  ['Thu, 01 Jan 1970 00:01:00 GMT', 60_000],
  ['soon', null],
  [null, null],
])('Retry-After: %s is %s ms', (header, ms) => {
  expect(retryHintOf(header, new Date(0))).toBe(ms)
})
