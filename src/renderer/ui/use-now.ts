import { useEffect, useState } from 'react'

/** The time, refreshed every `tickMs`. Null stops the clock. */
export function useNow(tickMs: number | null): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (tickMs === null) return undefined
    const timer = setInterval(() => setNow(Date.now()), tickMs)
    return () => clearInterval(timer)
  }, [tickMs])
  return now
}
