import { useEffect, useRef, useState } from 'react'
import { messageOf } from '@shared/errors'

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
