import { CirclePause, FolderMinus, Lock } from 'lucide-react'
import { useCallback, type ComponentType, type ReactElement } from 'react'
import type { Thread } from '@shared/contract/threads'
import { baseNameOf, countOf } from '@shared/format/words'
import { call } from '../bridge/client'
import { useAction, useFollowed, useLoaded } from '../bridge/hooks'
import { describeActivity, openLibrary } from '../library/library-store'
import { CheckerOffer } from '../models/search-models'
import { LinkButton } from '../ui/button'
import { Spinner } from '../ui/progress'
import styles from './composer.module.css'
import type { IntentRules } from './intent-rules'

interface Note {
  icon: ComponentType
  words: string
  action?: { label: string; run: () => Promise<unknown> }
}

/** Says what of the folder a question asked now would have to do without. */
export function FolderNote({ folder, picked }: { folder: string; picked: string[] | null }): ReactElement | null {
  const note = useFollowed(useCallback(() => noteOn(folder, picked), [folder, picked]))
  const { attempt, error } = useAction()
  if (note.state !== 'ready' || note.value === null) return null
  const { icon: Icon, words, action } = note.value
  return (
    <p className={styles.folderNote} role="note" aria-label="Folder">
      <Icon />
      <span>
        {error ?? words} {action && <LinkButton onClick={() => attempt(action.run)}>{action.label}</LinkButton>}
        {action && ' · '}
        <LinkButton onClick={() => openLibrary(folder)}>Open the library</LinkButton>
      </span>
    </p>
  )
}

async function noteOn(folder: string, picked: string[] | null): Promise<Note | null> {
  const status = (await call('listFolders', undefined)).find((other) => other.folder === folder)
  if (status === undefined && (await call('isRemoved', { folder }))) {
    const action = { label: 'Add it again', run: () => call('addFolder', { folder }) }
    return {
      icon: FolderMinus,
      words: `You removed “${baseNameOf(folder)}” from the library, so it is left out.`,
      action,
    }
  }
  if (status === undefined || status.activity === 'unavailable') return null
  const unread = status.files.total - status.files.done
  if (unread > 0 && status.activity === 'paused') {
    return { icon: CirclePause, words: `Indexing is paused, with ${countOf(unread, 'file')} still to read.` }
  }
  if (unread > 0) {
    const action = {
      label: 'Pause, and use what is read',
      run: () => call('pauseIndexing', { folder, isPaused: true }),
    }
    return { icon: Spinner, words: `${describeActivity(status)}. A question waits for those it needs.`, action }
  }

  const files = await call('listFiles', { folder })
  const locked = files.filter(({ state, path }) => state === 'locked' && (picked?.includes(path) ?? true)).length
  return locked === 0 ? null : { icon: Lock, words: `${countOf(locked, 'file needs', 'files need')} a password.` }
}

interface Props {
  thread: Thread | null
  isWanted: NonNullable<IntentRules['wantsChecker']>
}

/** Offers the checking model, once it is known that there will be sentences for it to judge. */
export function CheckerNote({ thread, isWanted }: Props): ReactElement | null {
  const wanted = useLoaded(useCallback(async () => isWanted(thread), [isWanted, thread]))
  return wanted.state === 'ready' && wanted.value ? <CheckerOffer /> : null
}
