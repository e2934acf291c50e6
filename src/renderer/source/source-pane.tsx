import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type ReactElement, useCallback, useEffect, useRef } from 'react'
import { flushSync } from 'react-dom'
import type { Citation } from '@shared/report'
import { detailsOf, isAddress } from '@shared/report-reading'
import type { Snapshot } from '@shared/snapshot'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/use-loaded'
import { IconButton } from '../ui/button'
import { Notice } from '../ui/notice'
import { Failure, Loading } from '../ui/placeholder'
import { OpenOriginal } from './open-original'
import styles from './source-pane.module.css'
import { closeSource, type Selection, stepCitation, useSource } from './source-store'
import { SourceText } from './source-text'

export function SourcePane({ selection: { citation, citations } }: { selection: Selection }): ReactElement {
  const pane = useRef<HTMLElement>(null)
  const opener = useSource((state) => state.opener)
  const alone = citations.length === 1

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
        <output>
          Citation {citation.number} of {citations.length}
        </output>
        <IconButton icon={ChevronUp} label="Previous citation" disabled={alone} onClick={() => stepCitation(-1)} />
        <IconButton icon={ChevronDown} label="Next citation" disabled={alone} onClick={() => stepCitation(1)} />
        <IconButton icon={X} label="Close the source" onClick={closeAndReturnFocus} />
      </div>
      <SavedCopy key={citation.snapshotId} citation={citation} />
    </aside>
  )
}

function SavedCopy({ citation }: { citation: Citation }): ReactElement {
  const { snapshotId } = citation
  // A snippet gets a notice of its own.
  const details = detailsOf({ ...citation, isSnippet: false })
  const visit = useSource((state) => state.visit)
  const snapshot = useLoaded(useCallback(() => call('getSnapshot', { snapshotId }), [snapshotId]))
  return (
    <>
      <header className={styles.header}>
        <h2 dir="auto" title={citation.title}>
          {citation.title}
        </h2>
        {citation.name !== citation.title && <p title={citation.source}>{citation.name}</p>}
        {details !== '' && <p title={details}>{details}</p>}
        <div className={styles.whereabouts}>
          {snapshot.state === 'ready' && <Whereabouts snapshot={snapshot.value} page={citation.page} />}
          {isAddress(citation.source) && <OpenOriginal url={citation.source} />}
        </div>
        {citation.isSnippet && (
          <Notice tone="info">This is only a search snippet or abstract. The source itself was not read.</Notice>
        )}
      </header>
      {snapshot.state === 'loading' && <Loading label="Opening the saved copy" />}
      {snapshot.state === 'failed' && (
        <Failure title="The saved copy could not be opened" message={snapshot.message} onRetry={snapshot.retry} />
      )}
      {snapshot.state === 'ready' && (
        <SourceText key={`${visit} ${citation.number}`} snapshot={snapshot.value} passage={citation} />
      )}
    </>
  )
}

function Whereabouts({ snapshot, page }: { snapshot: Snapshot; page: number | null }): ReactElement {
  const saved = new Date(snapshot.savedAt).toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'short' })
  return (
    <p>
      {page !== null && (
        <strong>
          Page {page} of {snapshot.pages.at(-1)?.page ?? page}
        </strong>
      )}
      <time dateTime={snapshot.savedAt}>Copy saved {saved}</time>
    </p>
  )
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
