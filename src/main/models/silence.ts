import type { Silence } from '@shared/runs/events'
import { isHosted, nameOf, type ModelAccess } from '../platform/providers'
import type { Timing } from './client/retry-policy'

/** A model on the user's CPU may read a long prompt for many minutes before its first token. */
const LIMIT_MS = { hosted: 5 * 60_000, local: 15 * 60_000 }
/** Keep-alives show only that the server is there, so they put the end off no further than this. */
const LIMIT_WITH_KEEP_ALIVES_MS = 15 * 60_000
const NOTABLE_MS = 10_000
const WATCH_EVERY_MS = 250
/** Timers stand still while the machine sleeps, so two ticks this far apart mean that it did. */
const SLEEP_MS = 60_000

export class SilenceError extends Error {}

export interface SilenceWatch {
  /** Counts every byte that arrives through it as a sign of life. */
  fetch: typeof fetch
  /** Aborts with a `SilenceError`, or with another error where the machine slept and the call is worth making again. */
  signal: AbortSignal
  /** Also ends the request. */
  stop(): void
}

/** Times how long a call brings nothing. `written` is the length of its reply so far. */
export function watchSilence(
  { access, fetch, timing }: { access: ModelAccess; fetch: typeof globalThis.fetch; timing: Timing },
  written: () => number,
  onSilence?: (silence: Silence | null) => void,
): SilenceWatch {
  const controller = new AbortController()
  const limitMs = isHosted(access) ? LIMIT_MS.hosted : LIMIT_MS.local
  let [heardAt, grewAt, tickedAt] = [timing.now(), timing.now(), timing.now()]
  let length = 0
  let shownSeconds: number | null = null

  function show(silentMs: number): void {
    const seconds = silentMs < NOTABLE_MS ? null : Math.floor(silentMs / 1000)
    if (seconds === shownSeconds) return
    shownSeconds = seconds
    const limitSeconds = (heardAt - grewAt < NOTABLE_MS ? limitMs : LIMIT_WITH_KEEP_ALIVES_MS) / 1000
    onSilence?.(seconds === null ? null : { model: nameOf(access), seconds, limitSeconds })
  }

  const timer = setInterval(() => {
    const now = timing.now()
    const hasSlept = now - tickedAt > SLEEP_MS
    tickedAt = now
    if (written() !== length) [length, grewAt, heardAt] = [written(), hasSlept ? grewAt : now, hasSlept ? heardAt : now]
    if (now - heardAt < limitMs && now - grewAt < LIMIT_WITH_KEEP_ALIVES_MS) return show(now - grewAt)
    const silence = new SilenceError(`sent no reply for ${Math.floor((now - grewAt) / 60_000)} minutes`)
    controller.abort(hasSlept ? new Error('it stayed silent while this computer slept') : silence)
  }, WATCH_EVERY_MS)

  return {
    signal: controller.signal,
    async fetch(url, init) {
      const response = await fetch(url, init)
      heardAt = timing.now()
      const listener = new TransformStream<Uint8Array, Uint8Array>({
        transform(bytes, stream): void {
          heardAt = timing.now()
          stream.enqueue(bytes)
        },
      })
      return new Response(response.body?.pipeThrough(listener), { status: response.status, headers: response.headers })
    },
    stop(): void {
      clearInterval(timer)
      show(0)
      controller.abort()
    },
  }
}
