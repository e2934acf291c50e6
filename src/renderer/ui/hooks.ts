import { useEffect, useEffectEvent, useState, type RefObject } from 'react'

/** Calls `onNear` when the element comes close to being seen, and again if `revision` finds it there. */
export function useNear(element: RefObject<Element | null>, onNear: () => void, revision?: unknown): void {
  const tell = useEffectEvent(onNear)
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && tell(), {
      scrollMargin: '400px',
    })
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [element, revision])
}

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

/** A `ref` that scrolls its element into sight when it appears. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}
