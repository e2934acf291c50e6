import type { FailureCause } from './failures'

export interface Timing {
  /** For measuring waits, not for telling the date. */
  now(): number
  backoffMs: number
}

/** Like the wall clock it goes on while the machine sleeps, and like a timer it is never set back. */
export function steadyTiming(): Timing {
  let origin = 0
  function now(): number {
    const running = performance.now()
    origin = Math.max(origin, Date.now() - running)
    return Math.round(origin + running)
  }
  return { now, backoffMs: 250 }
}

/** `patient` is for when no other model is left. `none` is for a test, which reports the first failure. */
export type RetryPolicy = 'none' | 'brief' | 'patient'

/** Twelve tries leave one call in two million unanswered when three in ten fail. */
const TRIES: Record<FailureCause, { brief: number; patient: number }> = {
  glitch: { brief: 3, patient: 12 },
  limited: { brief: 3, patient: 12 },
  offline: { brief: 2, patient: 16 },
  absent: { brief: 2, patient: 3 },
  crashed: { brief: 2, patient: 2 },
  garbled: { brief: 3, patient: 3 },
}

/** The longest wait before a retry. Beyond that, a paused run that says why serves the user better. */
export const LONGEST_WAIT_MS: Record<RetryPolicy, number> = { none: 0, brief: 5_000, patient: 120_000 }

/** Over all the tries of one call. */
export const MOST_WAITING_MS = 5 * 60_000

export function triesFor(failureCause: FailureCause, retryPolicy: RetryPolicy): number {
  return retryPolicy === 'none' ? 1 : TRIES[failureCause][retryPolicy]
}

/** For a server that named no wait. Those for a rate limit add up to more than a minute. */
export function backoffFor(failureCause: FailureCause, failures: number, { backoffMs }: Timing): number {
  const steps = failureCause === 'limited' ? Math.min(2 ** (failures - 1), 80) : Math.min(1.6 ** (failures - 1), 16)
  return backoffMs * steps * (0.5 + Math.random() / 2)
}
