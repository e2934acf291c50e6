import { expect, test } from 'vitest'
import { Pace } from './limits'

test('a pace spreads starts over its window, and books nothing for the impatient', () => {
  let now = 0
  const pace = new Pace(() => now)
  const book = (patienceMs: number) => pace.book({ requests: 2, perMs: 1000 }, patienceMs)
  expect([book(0), book(0), book(999), book(1000), book(1000), book(5000)]).toEqual([0, 0, null, 1000, 1000, 2000])
  now = 9000
  expect(book(0)).toBe(0)
})
