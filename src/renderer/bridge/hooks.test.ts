import { expect, test } from 'vitest'
import { createLoader } from './hooks'

test('a burst of revisions costs one more load, and what was loaded meanwhile is shown', async () => {
  let loads = 0
  const shown: unknown[] = []
  const loader = createLoader(
    async () => ++loads,
    (loaded) => shown.push(loaded),
  )
  for (let revision = 0; revision < 50; revision++) loader.request()
  await expect.poll(() => shown).toEqual([1, 2].map((value) => ({ state: 'ready', value })))

  loader.request()
  loader.stop()
  await new Promise((resolve) => setTimeout(resolve))
  expect([loads, shown.length]).toEqual([3, 2])
})
