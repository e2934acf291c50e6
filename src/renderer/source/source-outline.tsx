import { ChevronDown, TableOfContents } from 'lucide-react'
import { type ReactElement, useEffect, useMemo, useRef, useState } from 'react'
import type { Section } from '@shared/document/snapshot'
import styles from './source-outline.module.css'

interface SourceOutlineProps {
  outline: Section[]
  /** The offset being read. */
  position: number
  onChoose: (section: Section) => void
}

/** Names the section being read, and unfolds to the top two levels and all that lies around that section. */
export function SourceOutline({ outline, position, onChoose }: SourceOutlineProps): ReactElement {
  const [isOpen, setIsOpen] = useState(false)
  const paths = useMemo(() => {
    let path: Section[] = []
    return outline.map((section) => (path = [...path.filter(({ level }) => level < section.level), section]))
  }, [outline])
  const path = paths[outline.findLastIndex(({ start }) => start <= position)] ?? []
  const current = path.at(-1)

  const list = useRef<HTMLOListElement>(null)
  useEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' })
  }, [current, isOpen])

  return (
    <nav className={styles.outline} aria-label="Outline of the source">
      <button type="button" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <TableOfContents />
        <span dir="auto">{(path.at(-2) ?? current)?.title ?? 'Outline'}</span>
        {path.length > 1 && <span dir="auto">{current?.title}</span>}
        <ChevronDown />
      </button>
      {isOpen && (
        <ol ref={list}>
          {outline.map((section, index) => {
            const ancestors = paths[index]?.slice(0, -1) ?? []
            return (
              ancestors.slice(1).every((one) => path.includes(one)) && (
                <li key={index}>
                  <button
                    type="button"
                    title={section.title}
                    aria-current={section === current ? 'location' : undefined}
                    data-depth={ancestors.length}
                    style={{ paddingLeft: 18 + 12 * ancestors.length }}
                    onClick={() => onChoose(section)}
                  >
                    <span dir="auto">{section.title}</span> <small>{section.page}</small>
                  </button>
                </li>
              )
            )
          })}
        </ol>
      )}
    </nav>
  )
}
