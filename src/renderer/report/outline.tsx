import { TableOfContents } from 'lucide-react'
import { useEffect, useRef, useState, type ReactElement, type RefObject } from 'react'
import type { Block } from '@shared/report/schema'
import { Button } from '../ui/button'
import { Menu } from '../ui/menu'
import styles from './outline.module.css'
import { focusInText, scrollerOf, TOOLBAR_CLEARANCE } from './places'

const FEWEST_HEADINGS = 2
const INDENT = '\u2003'

/** In the margin where there is room, and otherwise a menu that names the current section. */
export function Outline({
  blocks,
  text,
}: {
  blocks: Block[]
  text: RefObject<HTMLElement | null>
}): ReactElement | null {
  const outline = useOutline(blocks, text)
  const { headings, current, goTo } = outline
  if (headings.length < FEWEST_HEADINGS) return null

  const items = headings.map(({ level, text: words }, index) => ({
    label: level === 2 ? words : INDENT + words,
    isChosen: index === current,
    run: () => goTo(index),
  }))
  const section = headings.slice(0, current + 1).findLast(({ level }) => level === 2)?.text
  return (
    <>
      <div className={styles.menu}>
        <Menu groups={[items]}>
          <Button variant="quiet" icon={TableOfContents} aria-label={section ? `Outline: ${section}` : 'Outline'}>
            <span dir="auto">{section ?? 'Outline'}</span>
          </Button>
        </Menu>
      </div>
      <Rail {...outline} />
    </>
  )
}

function Rail({ headings, current, goTo }: OutlineState): ReactElement {
  const rail = useRef<HTMLElement>(null)
  const sectionOf = (index: number): number => headings.findLastIndex(({ level }, at) => level === 2 && at <= index)
  const open = sectionOf(current)

  useEffect(() => {
    // Not `scrollIntoView`, which would move the report as well.
    const entry = rail.current?.querySelector<HTMLElement>('[aria-current]')
    if (entry && rail.current) rail.current.scrollTop = entry.offsetTop - rail.current.clientHeight / 2
  }, [current])

  return (
    <nav ref={rail} className={styles.rail} aria-label="Outline">
      <ol>
        {headings.map(
          ({ level, text }, index) =>
            (level === 2 || sectionOf(index) === open) && (
              <li key={index} data-level={level}>
                <button
                  type="button"
                  dir="auto"
                  aria-current={index === current ? 'location' : undefined}
                  onClick={() => goTo(index)}
                >
                  {text}
                </button>
              </li>
            ),
        )}
      </ol>
    </nav>
  )
}

interface OutlineState {
  headings: Extract<Block, { type: 'heading' }>[]
  /** The heading whose section is being read; -1 above the first. */
  current: number
  goTo: (index: number) => void
}

function useOutline(blocks: Block[], text: RefObject<HTMLElement | null>): OutlineState {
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
