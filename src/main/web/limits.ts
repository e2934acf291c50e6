import { setTimeout as sleep } from 'node:timers/promises'

export interface Limits {
  /** The longest that a server may take to connect, to answer, or between two pieces of its answer. */
  silenceMs: number
  /** For one whole answer. */
  transferMs: number
  /** The longest that a search waits for its turn under an engine's rate limit. */
  maxWaitMs: number
  /** Pages queue for a site that asks for gaps of up to this, however many there are. */
  crawlDelayMs: number
  /** After decompression. */
  pageBytes: number
  redirects: number
  requestsPerHost: number
  requestsAtOnce: number
}

export const LIMITS: Limits = {
  silenceMs: 12_000,
  transferMs: 60_000,
  maxWaitMs: 20_000,
  crawlDelayMs: 60_000,
  pageBytes: 40 * 1024 * 1024,
  redirects: 8,
  requestsPerHost: 4,
  requestsAtOnce: 16,
}

/** A `Retry-After` of up to this is waited out, once. After a longer one the caller moves on. */
export const SHORT_WAIT_MS = 5000
/** For a server that says "too many requests" but not for how long. */
export const UNHINTED_WAIT_MS = 60_000
/**
 * For a server that cannot be reached. Long enough that a run without a network ends soon,
 * and short enough that a long run gets over a brief fault.
 */
export const UNREACHABLE_MS = 2 * 60_000

/** At most `requests` may start in any `perMs`. */
export interface Rate {
  requests: number
  perMs: number
}

/** Hands out start times that keep to a rate. */
export class RateLimiter {
  private starts: number[] = []

  constructor(private readonly clock: () => number = () => performance.now()) {}

  /** Books a start and says how long to wait for it, or books nothing if that is longer than `maxWaitMs`. */
  book({ requests, perMs }: Rate, maxWaitMs: number): number | null {
    const now = this.clock()
    const start = Math.max(now, (this.starts.at(-requests) ?? -Infinity) + perMs)
    if (start - now > Math.max(0, maxWaitMs)) return null
    this.starts = [...this.starts, start].slice(-requests)
    return start - now
  }
}

export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  if (ms > 0) await sleep(ms, undefined, { signal })
  signal.throwIfAborted()
}
