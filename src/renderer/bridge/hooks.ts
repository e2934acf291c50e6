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

/** Loads again whenever the library changes: one load at a time, and always one after the last change. */
export function useFollowed<Value>(load: () => Promise<Value>): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({ state: 'loading' })

  useEffect(() => {
    let isWanted = true
    let isBusy = false
    let isStale = false

    async function keepLoading(): Promise<void> {
      isBusy = true
      while (isStale && isWanted) {
        isStale = false
        const started = performance.now()
        const next = await load().then(
          (value): Loaded<Value> => ({ state: 'ready', value }),
          (error: unknown): Loaded<Value> => ({ state: 'failed', message: messageOf(error), retry: refresh }),
        )
        if (isWanted) setLoaded(next)
        const restMs = Math.min(MAX_REST_MS, Math.max(MIN_REST_MS, REST_FACTOR * (performance.now() - started)))
        await new Promise((resolve) => setTimeout(resolve, restMs))
      }
      isBusy = false
    }

    function refresh(): void {
      isStale = true
      if (!isBusy) void keepLoading()
    }

    refresh()
    // The command line shares the library and sends no push.
    window.addEventListener('focus', refresh)
    const stopListening = onPush((push) => push.type === 'library-changed' && refresh())
    return () => {
      isWanted = false
      window.removeEventListener('focus', refresh)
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

export function createLoader<Value>(load: () => Promise<Value>, show: (loaded: Loaded<Value>) => void): Loader {
  let [isLoading, isStale, isStopped] = [false, false, false]
  function request(): void {
    isStale = isLoading
    if (isLoading) return
    isLoading = true
    load().then(
      (value) => settle({ state: 'ready', value }),
      (error: unknown) => settle({ state: 'failed', message: messageOf(error), retry: request }),
    )
  }
  function settle(loaded: Loaded<Value>): void {
    isLoading = false
    if (isStopped) return
    show(loaded)
    if (isStale) request()
  }
  return { request, stop: () => void (isStopped = true) }
}
