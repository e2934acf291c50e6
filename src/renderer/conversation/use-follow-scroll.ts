import { type RefObject, useLayoutEffect } from 'react'

const SLACK = 4
const SPACE_ABOVE = 20

/**
 * Keeps new content in view, but never scrolls past the start of what there is to read (marked with
 * `data-reading-start`), and lets go as soon as the reader scrolls, types or opens something.
 * A new `turn` takes hold again.
 */
export function useFollowScroll(scrollerRef: RefObject<HTMLElement | null>, turn: string): void {
  useLayoutEffect(() => {
    const scroller = scrollerRef.current
    const content = scroller?.firstElementChild
    if (!scroller || !content) return undefined
    let following = true
    let placedAt = scroller.scrollTop

    const observer = new ResizeObserver(() => {
      if (!following) return
      scroller.scrollTop = restingPlaceOf(scroller)
      placedAt = scroller.scrollTop
    })
    observer.observe(content)
    observer.observe(scroller)

    const listening = new AbortController()
    const listen = (type: string, listener: (event: Event) => void): void =>
      scroller.addEventListener(type, listener, { signal: listening.signal })
    listen('scroll', () => {
      if (scroller.scrollTop === placedAt) return
      following = Math.abs(scroller.scrollTop - restingPlaceOf(scroller)) < SLACK
      placedAt = scroller.scrollTop
    })
    listen('click', ({ target }) => {
      if (target instanceof Element && target.closest('article, [aria-expanded]')) following = false
    })
    listen('input', () => (following = false))

    return () => {
      observer.disconnect()
      listening.abort()
    }
  }, [scrollerRef, turn])
}

function restingPlaceOf(scroller: HTMLElement): number {
  const end = scroller.scrollHeight - scroller.clientHeight
  const latestRun = scroller.firstElementChild?.lastElementChild
  const reading = latestRun?.querySelector('[data-reading-start]')
  if (!latestRun || !reading) return end

  const topOf = (element: Element): number =>
    element.getBoundingClientRect().top - scroller.getBoundingClientRect().top + scroller.scrollTop
  const questionFitsToo = topOf(reading) - topOf(latestRun) < scroller.clientHeight / 3
  return Math.min(end, Math.max(0, questionFitsToo ? topOf(latestRun) : topOf(reading) - SPACE_ABOVE))
}
