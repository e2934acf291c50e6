import { expect, test } from 'vitest'
import { RateLimiter } from './limits'

test('a pace spreads starts over its window, and books nothing for the impatient', () => {
  let now = 0
  const rateLimiter = new RateLimiter(() => now)
  const book = (maxWaitMs: number) => rateLimiter.book({ requests: 2, perMs: 1000 }, maxWaitMs)
  expect([book(0), book(0), book(999), book(1000), book(1000), book(5000)]).toEqual([0, 0, null, 1000, 1000, 2000])
  now = 9000
  expect(book(0)).toBe(0)
})
