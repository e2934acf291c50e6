import { useRef, useState } from 'react'
import { messageOf } from '@shared/errors'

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
