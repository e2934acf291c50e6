import { expect, test } from 'vitest'
import { retryAfterMs } from './time'

test.each([
  ['3', 3000],
  ['Thu, 01 Jan 1970 00:01:00 GMT', 60_000],
  ['soon', null],
  [null, null],
])('Retry-After: %s is %s ms', (header, ms) => {
  expect(retryAfterMs(header, new Date(0))).toBe(ms)
})
