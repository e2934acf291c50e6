import type { ReactElement } from 'react'
import type { Thread } from '@shared/contract/threads'
import { Button } from '../ui/button'
import { PathChip } from '../ui/path-chip'
import styles from './composer.module.css'
import { PickChip } from './pick-chip'
import { pickOf } from './scope'
import { changeUnsent, useUnsent } from './unsent-store'

const MAX_CHIPS = 30

/** `held` is for a run under way, or an article from a report: neither can take more sources, so they wait. */
export function UnsentSources({ thread, held }: { thread: Thread | null; held: boolean }): ReactElement | null {
  const threadId = thread?.threadId ?? null
  const unsent = useUnsent(threadId)
  const { folder, files } = unsent
  const picked = held ? null : pickOf(unsent, thread)
  if (folder === null && picked === null && files.length === 0) return null

  const keep = (kept: typeof files): void => changeUnsent(threadId, { files: kept })
  return (
    <ul className={styles.sources} aria-label="Sources to add">
      {held && <li>For your next question:</li>}
      {folder !== null && (
        <PathChip path={folder} kind="folder" onRemove={() => changeUnsent(threadId, { folder: null, picked: null })} />
      )}
      {picked !== null && <PickChip picked={picked} onRemove={() => changeUnsent(threadId, { picked: [] })} />}
      {files.slice(0, MAX_CHIPS).map((file) => (
        <PathChip key={file.path} {...file} onRemove={() => keep(files.filter((other) => other !== file))} />
      ))}
      {files.length > MAX_CHIPS && (
        <li>
          and {(files.length - MAX_CHIPS).toLocaleString('en-US')} more{' '}
          <Button variant="quiet" onClick={() => keep([])}>
            Remove all files
          </Button>
        </li>
      )}
    </ul>
  )
}
