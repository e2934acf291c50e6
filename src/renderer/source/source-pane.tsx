import { ChevronDown, ChevronUp, FolderOpen, Search, X } from 'lucide-react'
import { useEffect, useRef, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import { isFile } from '@shared/report/reading'
import { attempt } from '../app/toast-store'
import { call } from '../bridge/client'
import { useFind } from '../find/use-find'
import { IconButton } from '../ui/button'
import { onPlainKey } from '../ui/keys'
import { SavedCopy } from './saved-copy'
import styles from './source-pane.module.css'
import { closeSource, stepExcerpt, useSource, type Selection } from './source-store'
import { useHeldFocus } from './use-held-focus'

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
          {excerpt && isFile(excerpt.source) && (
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
