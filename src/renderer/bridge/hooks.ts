import { useEffect, useRef, useState } from 'react'
import { messageOf } from '@shared/errors'
import { onPush } from './client'

export interface Action {
  busy: boolean
  /** Why the latest attempt failed. */
  error: string | null
  /** Does nothing while an earlier attempt is under way, so a double click counts once. */
  attempt: (work: () => Promise<unknown>) => void
  clearError: () => void
}

export function useAction(): Action {
  const underWay = useRef(false)
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string | null>(null)

  function attempt(work: () => Promise<unknown>): void {
    if (underWay.current) return
    underWay.current = true
    setBusy(true)
    setError(null)
    Promise.try(work)
      .catch((failure: unknown) => setError(messageOf(failure)))
      .finally(() => {
        underWay.current = false
        setBusy(false)
      })
  }

  return { busy, error, attempt, clearError: () => setError(null) }
}

const MIN_REST_MS = 200
const MAX_REST_MS = 3000
/** Resting this many times as long as a load took keeps a large library from busying the window. */
const REST_FACTOR = 5

function rest(tookMs: number): Promise<void> {
  const restMs = Math.min(MAX_REST_MS, Math.max(MIN_REST_MS, REST_FACTOR * tookMs))
  return new Promise((resolve) => setTimeout(resolve, restMs))
}

/** Loads again whenever the library changes: one load at a time, and always one after the last change. */
export function useFollowed<Value>(load: () => Promise<Value>): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({ state: 'loading' })

  useEffect(() => {
    const { request, stop } = createLoader(load, setLoaded, rest)
    request()
    // The command line shares the library and sends no push.
    window.addEventListener('focus', request)
    const stopListening = onPush((push) => push.type === 'library-changed' && request())
    return () => {
      stop()
      window.removeEventListener('focus', request)
      stopListening()
    }
  }, [load])

  return loaded
}

export type Loaded<Value> =
  { state: 'loading' } | { state: 'failed'; message: string; retry: () => void } | { state: 'ready'; value: Value }

/**
 * Loads again whenever `load` or `revision` changes, and shows the earlier value meanwhile. Revisions that come during
 * a load cost one more between them.
 */
export function useLoaded<Value>(load: () => Promise<Value>, revision?: unknown): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({ state: 'loading' })
  const loader = useRef<Loader | null>(null)
  useEffect(() => {
    loader.current = createLoader(load, setLoaded)
    return loader.current.stop
  }, [load])
  useEffect(() => loader.current?.request(), [load, revision])
  return loaded
}

interface Loader {
  request: () => void
  stop: () => void
}

/** One load at a time, each followed by `pause`, and always one after the last request. */
export function createLoader<Value>(
  load: () => Promise<Value>,
  show: (loaded: Loaded<Value>) => void,
  pause?: (tookMs: number) => Promise<void>,
): Loader {
  let [isLoading, isStale, isStopped] = [false, false, false]
  function request(): void {
    isStale = isLoading
    if (!isLoading && !isStopped) void loadOnce()
  }
  async function loadOnce(): Promise<void> {
    isLoading = true
    const started = performance.now()
    const loaded = await load().then(
      (value): Loaded<Value> => ({ state: 'ready', value }),
      (error: unknown): Loaded<Value> => ({ state: 'failed', message: messageOf(error), retry: request }),
    )
    if (!isStopped) show(loaded)
    await pause?.(performance.now() - started)
    isLoading = false
    if (isStale) request()
  }
  return { request, stop: () => void (isStopped = true) }
}
