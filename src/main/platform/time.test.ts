import { once } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { retryAfterMs, timeLimit } from './time'

test('it aborts as a timeout, and a signal made of it is freed though it was aborted sooner', async () => {
  const [limit, sooner] = [timeLimit(5), new AbortController()]
  const joined = new WeakRef(AbortSignal.any([sooner.signal, limit]))
  sooner.abort()
  await once(limit, 'abort')
  expect(limit.reason).toMatchObject({ name: 'TimeoutError' })
  await setImmediate()
  setFlagsFromString('--expose-gc')
  runInNewContext('gc()')
  expect(joined.deref()).toBeUndefined()
})

test.each([
  ['3', 3000],
  ['Thu, 01 Jan 1970 00:01:00 GMT', 60_000],
  ['soon', null],
  [null, null],
])('Retry-After: %s is %s ms', (header, ms) => {
  expect(retryAfterMs(header, new Date(0))).toBe(ms)
})
