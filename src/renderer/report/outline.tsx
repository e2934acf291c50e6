import { TableOfContents } from 'lucide-react'
import { useEffect, useRef, type ReactElement, type RefObject } from 'react'
import type { Block } from '@shared/report/schema'
import { Button } from '../ui/button'
import { Menu } from '../ui/menu'
import styles from './outline.module.css'
import { useOutline, type Outline as Places } from './use-outline'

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

function Rail({ headings, current, goTo }: Places): ReactElement {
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
