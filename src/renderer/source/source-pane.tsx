import { ChevronDown, ChevronUp, FolderOpen, Search, NotebookPen, X } from 'lucide-react'
import { useCallback, useEffect, useMemo, useRef, useState, type ReactElement, type RefObject } from 'react'
import { flushSync } from 'react-dom'
import { zoteroTextAt } from '@shared/contract/zotero'
import type { Annotation, Snapshot } from '@shared/document/snapshot'
import { isFile } from '@shared/report/reading'
import { attempt } from '../app/toast-store'
import { call } from '../bridge/client'
import { useFollowed, useLoaded } from '../bridge/hooks'
import { FindBar } from '../find/find-bar'
import { matchesIn } from '../find/matches'
import { matchAt, useFind, type Find } from '../find/use-find'
import { beginNote, projectOnShow } from '../notes/notes-store'
import { IconButton } from '../ui/button'
import { onPlainKey } from '../ui/keys'
import { Failure, Loading } from '../ui/placeholder'
import { Segments } from '../ui/segments'
import { usePages } from './pages/pages-store'
import { SourcePages } from './pages/source-pages'
import { QueryView } from './query-view'
import { SelectionOffer } from './selection-offer'
import { SourceAnnotations } from './source-annotations'
import { SourceHeader } from './source-header'
import { SourceOutline } from './source-outline'
import styles from './source-pane.module.css'
import { overlaps, type Destination } from './source-rows'
import { closeSource, stepExcerpt, useSource, type Excerpt, type Selection } from './source-store'
import { SourceText } from './source-text'
import textStyles from './source-text.module.css'
import { TableView } from './table-view'

export function SourcePane({ selection: { noun, excerpts, index } }: { selection: Selection }): ReactElement {
  const pane = useRef<HTMLElement>(null)
  const visit = useSource((state) => state.visit)
  const excerpt = excerpts[index]
  // A search would hold the pane on its match, away from the next passage.
  const find = useFind(pane, `${visit} ${excerpt?.snapshotId} ${excerpt?.start}`)
  useHeldFocus(pane, visit)

  useEffect(() => {
    // The report has just been narrowed, which may have pushed the citation out of sight.
    useSource.getState().opener?.scrollIntoView({ block: 'nearest' })
  }, [visit])

  useEffect(() => {
    window.addEventListener('keydown', closeOnEscape)
    return () => window.removeEventListener('keydown', closeOnEscape)
  }, [])

  const [previous, next] = [(): void => stepExcerpt(-1), (): void => stepExcerpt(1)]
  const isAlone = excerpts.length === 1
  return (
    <aside
      ref={pane}
      className={styles.pane}
      aria-label="Source"
      tabIndex={-1}
      data-findable
      onKeyDown={onPlainKey({ j: next, k: previous })}
    >
      <div className={styles.bar}>
        <output>{noun === null ? 'Saved copy' : `${noun} ${index + 1} of ${excerpts.length}`}</output>
        {noun !== null && (
          <>
            <IconButton
              icon={ChevronUp}
              label={`Previous ${noun.toLowerCase()}`}
              shortcut="K"
              disabled={isAlone}
              onClick={previous}
            />
            <IconButton
              icon={ChevronDown}
              label={`Next ${noun.toLowerCase()}`}
              shortcut="J"
              disabled={isAlone}
              onClick={next}
            />
          </>
        )}
        <div className={styles.rest}>
          {excerpt && excerpt.start < excerpt.end && !excerpt.region && !excerpt.query && (
            <IconButton
              icon={NotebookPen}
              label="Make a note of this passage"
              onClick={() => beginNote({ kind: 'passage', projectId: projectOnShow(), passage: excerpt })}
            />
          )}
          {excerpt && isFile(excerpt.source) && !zoteroTextAt(excerpt.source) && (
            <IconButton
              icon={FolderOpen}
              label="Show the original in its folder"
              onClick={() => attempt(() => call('revealFile', { path: excerpt.source }))}
            />
          )}
          <IconButton icon={Search} label="Find in the source" onClick={find.open} />
          <IconButton icon={X} label="Close the source" onClick={closeAndReturnFocus} />
        </div>
      </div>
      {excerpt && <SavedCopy key={`${excerpt.snapshotId} ${excerpt.source}`} excerpt={excerpt} find={find} />}
    </aside>
  )
}

function closeOnEscape(event: KeyboardEvent): void {
  const isForAnother = event.target instanceof Element && event.target.closest('[role=dialog], [role=menu]') !== null
  if (event.key === 'Escape' && !isForAnother) closeAndReturnFocus()
}

function closeAndReturnFocus(): void {
  const { opener } = useSource.getState()
  flushSync(closeSource)
  opener?.focus()
}

/**
 * Gives the focus to the pane on each visit, and from there to whatever it comes to show, so that the arrow keys
 * scroll. Stepping to another source replaces that element, which would otherwise drop the focus.
 */
function useHeldFocus(pane: RefObject<HTMLElement | null>, visit: number): void {
  useEffect(() => {
    const element = pane.current
    if (!element) return undefined
    let last: Element | null = element

    function handOn(): void {
      const isDropped = document.activeElement === document.body && last?.isConnected === false
      if (!isDropped && document.activeElement !== element) return
      const body = element?.querySelector<HTMLElement>('[data-source-body], input[type=password]') ?? element
      body?.focus({ preventScroll: true })
    }

    const listening = new AbortController()
    document.addEventListener(
      'focusin',
      ({ target }) => (last = target instanceof Element && element.contains(target) ? target : null),
      listening,
    )
    const observer = new MutationObserver(handOn)
    observer.observe(element, { childList: true })
    element.focus()
    handOn()
    return () => {
      listening.abort()
      observer.disconnect()
    }
  }, [pane, visit])
}

const NO_ANNOTATIONS: Annotation[] = []
const VIEWS: [string, string][] = [
  ['page', 'Page'],
  ['text', 'Text'],
]

/** One source, as its pages where it has any, and otherwise as text. */
function SavedCopy({ excerpt, find }: { excerpt: Excerpt; find: Find }): ReactElement {
  const { snapshotId, start, end } = excerpt
  const visit = useSource((state) => state.visit)
  const loaded = useLoaded(useCallback(() => call('getSnapshot', { snapshotId }), [snapshotId]))
  const snapshot = loaded.state === 'ready' ? loaded.value : null
  const listed = useFollowed(useCallback(() => call('listAnnotations', { snapshotId }), [snapshotId]))
  const annotations = listed.state === 'ready' ? listed.value : NO_ANNOTATIONS

  const matches = useMemo(() => matchesIn(snapshot?.text ?? '', find.query ?? ''), [snapshot, find.query])
  const first = matches.findIndex((one) => one.start >= start)
  const index = matchAt(first, find.steps, matches.length)
  const match = matches[index]

  // Where the reader has gone since the pane last went to a passage or a match.
  const origin = `${visit} ${start} ${end} ${match?.start}`
  const [move, setMove] = useState<{ origin: string; position: number; destination?: Destination } | null>(null)
  const { position = match?.start ?? start, destination } = move?.origin === origin ? move : {}
  const [jumps, setJumps] = useState(0)
  function onRead(offset: number): void {
    // The list reports again on every render.
    if (offset !== position) setMove({ origin, destination, position: offset })
  }
  function goTo(chosen: Destination): void {
    // A copy, so that choosing the same place again goes back to it.
    setMove({ origin, destination: { ...chosen }, position: chosen.start })
    setJumps(jumps + 1)
  }

  const [failure, setFailure] = useState<string | null>(null)
  const prefersText = usePages((state) => state.prefersText)
  const isPaged = snapshot !== null && ['pdf', 'image'].includes(snapshot.format)
  const showsPages = isPaged && !prefersText && failure === null

  function choose(view: string): void {
    setFailure(null)
    usePages.setState({ prefersText: view === 'text' })
  }

  return (
    <>
      <SourceHeader excerpt={excerpt} snapshot={snapshot} failure={failure}>
        {isPaged && <Segments label="View" options={VIEWS} value={showsPages ? 'page' : 'text'} onChange={choose} />}
      </SourceHeader>
      {snapshot && snapshot.outline.length > 1 && (
        <SourceOutline outline={snapshot.outline} position={position} onChoose={goTo} />
      )}
      {snapshot && annotations.length > 0 && (
        <SourceAnnotations snapshot={snapshot} annotations={annotations} onChoose={goTo} />
      )}
      {find.query !== null && <FindBar label="Find in the source" find={find} count={matches.length} index={index} />}
      {loaded.state === 'loading' && <Loading label="Opening the saved copy" />}
      {loaded.state === 'failed' && (
        <Failure title="The saved copy could not be opened" message={loaded.message} onRetry={loaded.retry} />
      )}
      {snapshot && excerpt.query && <QueryView query={excerpt.query} snapshot={snapshot} />}
      {showsPages && !destination && !match && !excerpt.query && <CitedRows snapshot={snapshot} excerpt={excerpt} />}
      {showsPages && (
        <SourcePages
          {...{ snapshot, excerpt, match, visit, destination, annotations, onRead }}
          onFailure={setFailure}
        />
      )}
      {snapshot && !showsPages && (
        <SourceText
          key={`${visit} ${start} ${end} ${jumps}`}
          destination={destination}
          annotations={annotations}
          onRead={onRead}
          snapshot={snapshot}
          passage={excerpt}
          matches={matches}
          match={match}
        />
      )}
      {snapshot && <SelectionOffer excerpt={excerpt} snapshot={snapshot} />}
    </>
  )
}

/** As a share of the page's height: how far above a row its header is still in sight. */
const NEAR_HEADER = 0.3

/** The cited rows under their header, where that is far up the page or on an earlier one. */
function CitedRows({ snapshot, excerpt }: { snapshot: Snapshot; excerpt: Excerpt }): ReactElement | null {
  const table = snapshot.tables.find((one) => overlaps(one, excerpt))
  if (!table?.header.length) return null
  const rows = snapshot.blocks.filter((block) => overlaps(block, excerpt) && overlaps(block, table))
  const header = snapshot.blocks.find(({ kind, start }) => kind === 'header-row' && start === table.start)
  if (header && (rows.at(-1)?.box?.[1] ?? 0) - (header.box?.[1] ?? 0) < NEAR_HEADER) return null
  return (
    <section className={textStyles.cited} aria-label="Cited rows" tabIndex={0}>
      <TableView
        table={table}
        rows={rows}
        marking={{ text: snapshot.text, passage: excerpt, matches: [] }}
        format={snapshot.format}
      />
    </section>
  )
}
