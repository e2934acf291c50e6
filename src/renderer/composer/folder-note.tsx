import { CirclePause, Lock } from 'lucide-react'
import { type ComponentType, type ReactElement, useCallback } from 'react'
import { countOf } from '@shared/words'
import { call } from '../bridge/client'
import { useFollowed } from '../bridge/use-followed'
import { openLibrary } from '../library/library-store'
import { describeActivity } from '../library/progress'
import { LinkButton } from '../ui/link-button'
import { Spinner } from '../ui/spinner'
import styles from './composer.module.css'

interface Note {
  icon: ComponentType
  words: string
}

/** Says what of the folder a question asked now would have to do without. */
export function FolderNote({ folder, picked }: { folder: string; picked: string[] | null }): ReactElement | null {
  const note = useFollowed(useCallback(() => noteOn(folder, picked), [folder, picked]))
  if (note.state !== 'ready' || note.value === null) return null
  const { icon: Icon, words } = note.value
  return (
    <p className={styles.folderNote} role="note" aria-label="Folder">
      <Icon />
      <span>
        {words} <LinkButton onClick={() => openLibrary(folder)}>Open the library</LinkButton>
      </span>
    </p>
  )
}

async function noteOn(folder: string, picked: string[] | null): Promise<Note | null> {
  const status = (await call('listFolders', undefined)).find((other) => other.folder === folder)
  if (status === undefined || status.activity === 'unavailable') return null
  const unread = status.files.total - status.files.done
  if (unread > 0 && status.activity === 'paused') {
    return { icon: CirclePause, words: `Indexing is paused, with ${countOf(unread, 'file')} still to read.` }
  }
  if (unread > 0) return { icon: Spinner, words: `${describeActivity(status)}. You can ask meanwhile.` }

  const files = await call('listFiles', { folder })
  const locked = files.filter(({ state, path }) => state === 'locked' && (picked?.includes(path) ?? true)).length
  return locked === 0 ? null : { icon: Lock, words: `${countOf(locked, 'file needs', 'files need')} a password.` }
}
