import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react'
import { type Anchor, anchorAt, type Layout, pointOf, type Size } from './layout'

const WHEEL_PER_STEP = 40

/** The inside of an element, without its scrollbars. */
export function useSize(element: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 })
  useLayoutEffect(() => {
    const measured = element.current
    if (!measured) return undefined
    // The height ignores the sideways scrollbar, which comes and goes with a zoom that depends on the height.
    const measure = (): void => setSize({ width: measured.clientWidth, height: measured.offsetHeight })
    const observer = new ResizeObserver(measure)
    observer.observe(measured)
    measure()
    return () => observer.disconnect()
  }, [element])
  return size
}

/**
 * Keeps `target` in the middle of the scroller until the reader scrolls, and from then on whatever they scrolled to,
 * through any change of layout. A new `visit` goes back to the target. Returns how far down that middle is.
 */
export function useAnchoredScroll(
  scroller: RefObject<HTMLElement | null>,
  layout: Layout,
  target: Anchor,
  visit: unknown,
): number {
  const [own, setOwn] = useState<{ anchor: Anchor; visit: unknown } | null>(null)
  const middle = pointOf(layout, own !== null && own.visit === visit ? own.anchor : target)
  const place = useEffectEvent((element: HTMLElement) =>
    element.scrollTo(middle.x - element.clientWidth / 2, middle.y - element.clientHeight / 2),
  )

  useLayoutEffect(() => {
    const element = scroller.current
    if (!element) return undefined
    place(element)
    let placed = `${element.scrollLeft} ${element.scrollTop}`
    const follow = (): void => {
      const { scrollLeft, scrollTop, clientWidth, clientHeight } = element
      if (placed === `${scrollLeft} ${scrollTop}`) return
      placed = ''
      setOwn({ anchor: anchorAt(layout, scrollLeft + clientWidth / 2, scrollTop + clientHeight / 2), visit })
    }
    element.addEventListener('scroll', follow, { passive: true })
    return () => element.removeEventListener('scroll', follow)
  }, [scroller, layout, target, visit])

  return middle.y
}

/** Ctrl with the wheel, which is also how a pinch arrives: as many small turns. */
export function usePinch(element: RefObject<HTMLElement | null>, zoomBy: (step: 1 | -1) => void): void {
  const onPinch = useEffectEvent(zoomBy)
  useEffect(() => {
    const listening = new AbortController()
    let turned = 0
    function onWheel(event: WheelEvent): void {
      if (!event.ctrlKey) return
      event.preventDefault()
      turned += event.deltaY
      if (Math.abs(turned) < WHEEL_PER_STEP) return
      onPinch(turned < 0 ? 1 : -1)
      turned = 0
    }
    element.current?.addEventListener('wheel', onWheel, { signal: listening.signal, passive: false })
    return () => listening.abort()
  }, [element])
}
