import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type ReactElement, useCallback, useEffect, useRef } from 'react'
import { flushSync } from 'react-dom'
import { detailsOf, isAddress, locatorOf } from '@shared/report-reading'
import type { Snapshot } from '@shared/snapshot'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/use-loaded'
import { IconButton } from '../ui/button'
import { Notice } from '../ui/notice'
import { Failure, Loading } from '../ui/placeholder'
import { OpenOriginal } from './open-original'
import { OriginalNotice } from './original-notice'
import { pageWordOf } from './page-word'
import styles from './source-pane.module.css'
import { closeSource, type Excerpt, type Selection, stepExcerpt, useSource } from './source-store'
import { SourceText } from './source-text'

export function SourcePane({ selection: { noun, excerpts, index } }: { selection: Selection }): ReactElement {
  const pane = useRef<HTMLElement>(null)
  const opener = useSource((state) => state.opener)
  const excerpt = excerpts[index]

  useEffect(() => {
    pane.current?.focus()
    // The report has just been narrowed, which may have pushed the citation out of sight.
    opener?.scrollIntoView({ block: 'nearest' })
  }, [opener])

  useEffect(() => {
    window.addEventListener('keydown', closeOnEscape)
    return () => window.removeEventListener('keydown', closeOnEscape)
  }, [])

  return (
    <aside ref={pane} className={styles.pane} aria-label="Source" tabIndex={-1}>
      <div className={styles.bar}>
        <output>{noun === null ? 'Saved text' : `${noun} ${index + 1} of ${excerpts.length}`}</output>
        {noun !== null && <StepButtons noun={noun.toLowerCase()} disabled={excerpts.length === 1} />}
        <IconButton icon={X} label="Close the source" onClick={closeAndReturnFocus} />
      </div>
      {excerpt && <SavedCopy key={`${excerpt.snapshotId} ${excerpt.source}`} excerpt={excerpt} index={index} />}
    </aside>
  )
}

function StepButtons({ noun, disabled }: { noun: string; disabled: boolean }): ReactElement {
  return (
    <>
      <IconButton icon={ChevronUp} label={`Previous ${noun}`} disabled={disabled} onClick={() => stepExcerpt(-1)} />
      <IconButton icon={ChevronDown} label={`Next ${noun}`} disabled={disabled} onClick={() => stepExcerpt(1)} />
    </>
  )
}

function SavedCopy({ excerpt, index }: { excerpt: Excerpt; index: number }): ReactElement {
  const { snapshotId } = excerpt
  // A snippet gets a notice of its own.
  const details = detailsOf({ ...excerpt, isSnippet: false })
  const visit = useSource((state) => state.visit)
  const snapshot = useLoaded(useCallback(() => call('getSnapshot', { snapshotId }), [snapshotId]))
  return (
    <>
      <header className={styles.header}>
        <h2 dir="auto" title={excerpt.title}>
          {excerpt.title}
        </h2>
        {excerpt.name !== excerpt.title && <p title={excerpt.source}>{excerpt.name}</p>}
        {details !== '' && <p title={details}>{details}</p>}
        <div className={styles.whereabouts}>
          {snapshot.state === 'ready' && <Whereabouts snapshot={snapshot.value} excerpt={excerpt} />}
          {isAddress(excerpt.source) && <OpenOriginal url={excerpt.source} />}
        </div>
        {!isAddress(excerpt.source) && <OriginalNotice source={excerpt.source} snapshotId={snapshotId} />}
        {excerpt.isSnippet && (
          <Notice tone="info">This is only a search snippet or abstract. The source itself was not read.</Notice>
        )}
      </header>
      {snapshot.state === 'loading' && <Loading label="Opening the saved copy" />}
      {snapshot.state === 'failed' && (
        <Failure title="The saved copy could not be opened" message={snapshot.message} onRetry={snapshot.retry} />
      )}
      {snapshot.state === 'ready' && (
        <SourceText key={`${visit} ${index}`} snapshot={snapshot.value} passage={excerpt} />
      )}
    </>
  )
}

function Whereabouts({ snapshot, excerpt }: { snapshot: Snapshot; excerpt: Excerpt }): ReactElement {
  const place = describePlace(snapshot, excerpt)
  const saved = new Date(snapshot.savedAt).toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'short' })
  return (
    <p>
      {place !== null && <strong>{place}</strong>}
      <time dateTime={snapshot.savedAt}>Copy saved {saved}</time>
    </p>
  )
}

/** "Page 3 of 12" and "Slide 2 of 9" say more than their locators. */
function describePlace({ pages, format }: Snapshot, excerpt: Excerpt): string | null {
  const { page } = excerpt
  return page === null ? locatorOf(excerpt) : `${pageWordOf(format)} ${page} of ${pages.at(-1)?.page ?? page}`
}

function closeOnEscape(event: KeyboardEvent): void {
  const isForAnother = event.target instanceof Element && event.target.closest('[role=dialog], [role=menu]') !== null
  if (event.key === 'Escape' && !event.isComposing && !isForAnother) closeAndReturnFocus()
}

function closeAndReturnFocus(): void {
  const { opener } = useSource.getState()
  flushSync(closeSource)
  opener?.focus()
}
