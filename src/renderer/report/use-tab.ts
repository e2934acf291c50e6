import { type RefObject, useLayoutEffect, useRef, useState } from 'react'
import { scrollerOf } from './places'

/** Which of `tabs` is open. Coming back to the first, the text, the reader finds it where they left it. */
export function useTab(
  tabs: string[],
  article: RefObject<HTMLElement | null>,
  opening: string,
): [string, (tab: string, returnsToPlace?: boolean) => void] {
  const [picked, setPicked] = useState(opening)
  const tab = tabs.includes(picked) ? picked : 'report'
  const left = useRef<number | null>(null)

  useLayoutEffect(() => {
    if (left.current === null) return
    const scroller = scrollerOf(article.current)
    const headerEnd = article.current?.querySelector('header')?.getBoundingClientRect().bottom ?? 0
    if (tab === 'report') {
      scroller.scrollTop = left.current
      left.current = null
    } else {
      scroller.scrollTop += headerEnd - scroller.getBoundingClientRect().top
    }
  }, [tab, article])

  function turnTo(next: string, returnsToPlace: boolean = true): void {
    if (!returnsToPlace) left.current = null
    if (tab === 'report' && next !== tab) left.current = scrollerOf(article.current).scrollTop
    setPicked(next)
  }
  if (tab !== picked) setPicked(tab)
  return [tab, turnTo]
}
