import { useEffect, useState, type RefObject } from 'react'
import type { Block } from '@shared/report/schema'
import { focusInText, scrollerOf, TOOLBAR_CLEARANCE } from './places'

export interface Outline {
  headings: Extract<Block, { type: 'heading' }>[]
  /** The heading whose section is being read; -1 above the first. */
  current: number
  goTo: (index: number) => void
}

export function useOutline(blocks: Block[], text: RefObject<HTMLElement | null>): Outline {
  const headings = blocks.filter((block) => block.type === 'heading')
  // The last sections may be too short to reach the top, so a chosen one holds until the reader scrolls on.
  const [place, setPlace] = useState<{ current: number; scrollTop: number | null }>({ current: -1, scrollTop: null })

  useEffect(() => {
    const scroller = scrollerOf(text.current)
    function follow(): void {
      const { scrollTop } = scroller
      const line = scroller.getBoundingClientRect().top + TOOLBAR_CLEARANCE + 24
      const current = elementsIn(text.current).findLastIndex((heading) => heading.getBoundingClientRect().top <= line)
      setPlace((old) => (old.scrollTop === scrollTop || old.current === current ? old : { current, scrollTop: null }))
    }
    follow()
    scroller.addEventListener('scroll', follow, { passive: true })
    return () => scroller.removeEventListener('scroll', follow)
  }, [text])

  function goTo(index: number): void {
    const heading = elementsIn(text.current)[index]
    if (!heading) return
    heading.scrollIntoView({ block: 'start' })
    focusInText(heading)
    setPlace({ current: index, scrollTop: scrollerOf(heading).scrollTop })
  }

  return { headings, current: place.current, goTo }
}

function elementsIn(root: HTMLElement | null): HTMLElement[] {
  return [...(root?.querySelectorAll<HTMLElement>('[data-heading]') ?? [])]
}
