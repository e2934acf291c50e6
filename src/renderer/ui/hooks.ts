import { type RefObject, useEffect, useEffectEvent } from 'react'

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
