import { expect, test } from 'vitest'
import { EMPTY_RUN, metricsAt } from './view'

test('the seconds go on between events only while the run does', () => {
  const view = { ...EMPTY_RUN, at: new Date(10_000).toISOString() }
  expect(metricsAt(view, 13_000).seconds).toBe(3)
  expect(metricsAt({ ...view, status: 'waiting' }, 13_000).seconds).toBe(0)
  for (const days of [-3, 3]) expect(metricsAt(view, days * 86_400_000).seconds).toBe(0)
})
