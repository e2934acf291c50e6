import { useEffect, useState } from 'react'
import { messageOf } from '@shared/errors'
import { onPush } from './client'
import type { Loaded } from './use-loaded'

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
