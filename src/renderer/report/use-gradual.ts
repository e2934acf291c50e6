import { useEffect, useMemo, useState } from 'react'

const ITEMS_A_FRAME = 4

/**
 * The list as it first is, and then as it grows, a few items a frame. Setting text is slow and cannot be interrupted,
 * so pages of it that arrive together would otherwise freeze the window.
 */
export function useGradual<Item>(items: Item[]): Item[] {
  const [settled, setSettled] = useState(items.length)
  const count = Math.min(items.length, settled + ITEMS_A_FRAME)

  useEffect(() => {
    if (count === settled) return undefined
    const frame = requestAnimationFrame(() => setSettled(count))
    return () => cancelAnimationFrame(frame)
  }, [count, settled])

  return useMemo(() => (count === items.length ? items : items.slice(0, count)), [items, count])
}
