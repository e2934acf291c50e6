import { setTimeout as sleep } from 'node:timers/promises'

/** A hint of up to this is waited out, once; after a longer one the caller moves on. */
export const SHORT_WAIT_MS = 5000
/** For a server that says "too many requests" but not for how long. */
export const UNHINTED_WAIT_MS = 60_000

/** At most `requests` may start in any `perMs`. */
export interface Rate {
  requests: number
  perMs: number
}

/** Hands out start times that keep to a rate. */
export class Pace {
  private starts: number[] = []

  constructor(private readonly clock: () => number = () => performance.now()) {}

  /** Books a start and says how long to wait for it, or books nothing if that is longer than `patienceMs`. */
  book({ requests, perMs }: Rate, patienceMs: number): number | null {
    const now = this.clock()
    const start = Math.max(now, (this.starts.at(-requests) ?? -Infinity) + perMs)
    if (start - now > Math.max(0, patienceMs)) return null
    this.starts = [...this.starts, start].slice(-requests)
    return start - now
  }
}

export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  if (ms > 0) await sleep(ms, undefined, { signal })
  signal.throwIfAborted()
}
