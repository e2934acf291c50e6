import { useEffect, useState } from 'react'
import { messageOf } from '@shared/errors'

export type Loaded<Value> =
  { state: 'loading' } | { state: 'failed'; message: string; retry: () => void } | { state: 'ready'; value: Value }

/** Loads again whenever `load` or `revision` changes, and shows the earlier value meanwhile. */
export function useLoaded<Value>(load: () => Promise<Value>, revision?: unknown): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({ state: 'loading' })

  useEffect(() => {
    let wanted = true
    function attempt(): void {
      load().then(
        (value) => wanted && setLoaded({ state: 'ready', value }),
        (error: unknown) => wanted && setLoaded({ state: 'failed', message: messageOf(error), retry: attempt }),
      )
    }
    attempt()
    return () => {
      wanted = false
    }
  }, [load, revision])

  return loaded
}
