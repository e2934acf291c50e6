import {
  Fragment,
  type ReactElement,
  type ReactNode,
  type RefObject,
  useCallback,
  useEffect,
  useMemo,
  useRef,
} from 'react'
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso'
import type { Snapshot, TextRange } from '@shared/snapshot'
import { CELL_SEPARATOR, rowsOf, type SourceRow } from './source-rows'
import styles from './source-text.module.css'

/** Opens at the passage. Give it a new `key` to go there again, or to another. */
export function SourceText({ snapshot, passage }: { snapshot: Snapshot; passage: TextRange }): ReactElement {
  const rows = useMemo(() => rowsOf(snapshot, passage), [snapshot, passage])
  const reveal = useReveal()
  const list = useEdgeKeys()

  function render(row: SourceRow): ReactElement {
    const slice = (start: number, end: number): ReactNode => setText(snapshot.text.slice(start, end), row)
    return (
      <div className={styles.row}>
        {row.opensPage !== null && <p className={styles.page}>Page {row.opensPage}</p>}
        <p className={styles.block} data-kind={row.kind} dir="auto">
          {row.highlighted ? (
            <>
              {slice(row.start, passage.start)}
              <mark ref={reveal}>{slice(passage.start, passage.end)}</mark>
              {slice(passage.end, row.end)}
            </>
          ) : (
            slice(row.start, row.end)
          )}
        </p>
      </div>
    )
  }

  const index = rows.findIndex((row) => row.highlighted)
  return (
    <Virtuoso
      ref={list}
      className={styles.text}
      aria-label="Text of the source"
      data={rows}
      initialTopMostItemIndex={{ index: Math.max(0, index), align: 'center' }}
      increaseViewportBy={600}
      components={EDGES}
      itemContent={(_index, row) => render(row)}
    />
  )
}

function Edge(): ReactElement {
  return <div className={styles.edge} />
}

const EDGES = { Header: Edge, Footer: Edge }

function setText(text: string, { kind }: SourceRow): ReactNode {
  if (kind !== 'row' && kind !== 'header-row') return text
  return text.split(CELL_SEPARATOR).map((cell, index) => (
    <Fragment key={index}>
      {index > 0 && <span className={styles.separator}>{CELL_SEPARATOR}</span>}
      {cell}
    </Fragment>
  ))
}

/**
 * The list scrolls to a row, which may be taller than the pane. This goes the rest of the way, once, and again
 * whenever a resize rewraps the text around the highlight.
 */
function useReveal(): (mark: HTMLElement) => () => void {
  const revealed = useRef(false)
  return useCallback((mark: HTMLElement) => {
    let frame = 0
    function revealSoon(): void {
      cancelAnimationFrame(frame)
      frame = requestAnimationFrame(() => {
        // The list stays hidden until it has reached its row.
        if (!mark.checkVisibility({ visibilityProperty: true })) return revealSoon()
        revealed.current = true
        mark.scrollIntoView({ block: mark.offsetHeight > window.innerHeight / 2 ? 'start' : 'center' })
      })
    }
    if (!revealed.current) revealSoon()
    window.addEventListener('resize', revealSoon)
    return () => {
      cancelAnimationFrame(frame)
      window.removeEventListener('resize', revealSoon)
    }
  }, [])
}

/** Home and End, from anywhere in the pane. The browser's own jump aims at an estimated height, and stops short. */
function useEdgeKeys(): RefObject<VirtuosoHandle | null> {
  const list = useRef<VirtuosoHandle>(null)
  useEffect(() => {
    function jump(event: KeyboardEvent): void {
      const isInPane = event.target instanceof Element && event.target.closest('aside') !== null
      if (!isInPane || (event.key !== 'Home' && event.key !== 'End')) return
      event.preventDefault()
      list.current?.scrollToIndex({ index: event.key === 'Home' ? 0 : 'LAST', align: 'end' })
    }
    window.addEventListener('keydown', jump)
    return () => window.removeEventListener('keydown', jump)
  }, [])
  return list
}
