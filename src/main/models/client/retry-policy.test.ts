import { expect, onTestFinished, test, vi } from 'vitest'
import { steadyTiming } from './retry-policy'

test('a wait passes while the machine sleeps, and grows no longer when the clock is set back', () => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] })
  onTestFinished(() => void vi.useRealTimers())
  const timing = steadyTiming()
  const start = timing.now()
  vi.setSystemTime(Date.now() + 60_000)
  expect(timing.now() - start).toBe(60_000)
  vi.setSystemTime(Date.now() - 86_400_000)
  vi.advanceTimersByTime(500)
  expect(timing.now() - start).toBe(60_500)
})
