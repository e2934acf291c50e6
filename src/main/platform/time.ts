/** Replaces `AbortSignal.timeout`, which Node leaks if it is combined by `AbortSignal.any` and that aborts first. */
export function timeLimit(ms: number): AbortSignal {
  const controller = new AbortController()
  setTimeout(() => controller.abort(new DOMException('It took too long.', 'TimeoutError')), ms).unref()
  return controller.signal
}

/** Rejects when `signal` aborts but leaves `work` running, since others may share it or be queued before it. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort)
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

const LONGEST_MS = 24 * 60 * 60_000

/** A `Retry-After` header, which is in seconds or a date, as milliseconds from `now`. */
export function retryAfterMs(header: string | null, now: Date): number | null {
  if (!header?.trim()) return null
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - now.getTime() : Number(header) * 1000
  return Number.isNaN(ms) ? null : Math.min(Math.max(0, ms), LONGEST_MS)
}
