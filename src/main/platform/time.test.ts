import { once } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { queryObjects } from 'node:v8'
import { expect, test } from 'vitest'
import { timeLimit } from './time'

test('it aborts as a timeout, and a signal made of it is freed though it was aborted sooner', async () => {
  const [limit, sooner] = [timeLimit(5), new AbortController()]
  const joined = new WeakRef(AbortSignal.any([sooner.signal, limit]))
  sooner.abort()
  await once(limit, 'abort')
  expect(limit.reason).toMatchObject({ name: 'TimeoutError' })
  await setImmediate()
  // This collects the garbage.
  queryObjects(AbortSignal)
  expect(joined.deref()).toBeUndefined()
})
