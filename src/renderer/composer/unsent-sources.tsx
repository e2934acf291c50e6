import type { ReactElement } from 'react'
import { Button } from '../ui/button'
import { PathChip } from '../ui/path-chip'
import styles from './composer.module.css'
import { changeUnsent, useUnsent } from './unsent-store'

const MAX_CHIPS = 30

/** `held` is for while a run is under way: it cannot take more sources, so they wait. */
export function UnsentSources({ threadId, held }: { threadId: string | null; held: boolean }): ReactElement | null {
  const { folder, files } = useUnsent(threadId)
  if (folder === null && files.length === 0) return null

  const keep = (kept: typeof files): void => changeUnsent(threadId, { files: kept })
  return (
    <ul className={styles.sources} aria-label="Sources to add">
      {held && <li>For your next question:</li>}
      {folder !== null && (
        <PathChip path={folder} kind="folder" onRemove={() => changeUnsent(threadId, { folder: null })} />
      )}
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
