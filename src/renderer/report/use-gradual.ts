import { startTransition, useEffect, useMemo, useState } from 'react'

const ITEMS_A_FRAME = 4

/**
 * A list as it grows, a few items a frame. Setting text is slow and cannot be interrupted, so pages of it that arrive
 * together would otherwise freeze the window. One that is complete from the start is given whole.
 */
export function useGradual<Item>(items: Item[], isComplete: boolean): Item[] {
  const [settled, setSettled] = useState(isComplete ? items.length : 0)
  const count = Math.min(items.length, settled + ITEMS_A_FRAME)

  useEffect(() => {
    if (count === settled) return undefined
    const frame = requestAnimationFrame(() => startTransition(() => setSettled(count)))
    return () => cancelAnimationFrame(frame)
  }, [count, settled])

  return useMemo(() => (count === items.length ? items : items.slice(0, count)), [items, count])
}
