import { ChevronDown, FolderMinus, FolderOpen, FolderPlus, Pause, Play } from 'lucide-react'
import type { ReactElement } from 'react'
import type { FolderStatus } from '@shared/contract/library'
import { call } from '../bridge/client'
import type { Action } from '../bridge/hooks'
import { baseNameOf } from '../ui/base-name'
import { Button, IconButton } from '../ui/button'
import { Menu } from '../ui/menu'
import { ProgressBar } from '../ui/progress'
import styles from './library-page.module.css'
import { openLibrary } from './library-store'
import { describeActivity, isWorking, progressOf } from './progress'

interface FolderBarProps {
  folders: FolderStatus[]
  /** Of the folder on show. */
  status: FolderStatus | undefined
  attempt: Action['attempt']
  onAdd: () => void
  onRemove: (folder: string) => void
}

export function FolderBar({ folders, status, attempt, onAdd, onRemove }: FolderBarProps): ReactElement {
  if (status === undefined) {
    return (
      <header className={styles.bar}>
        <h1>Library</h1>
      </header>
    )
  }

  const { folder } = status
  const choices = folders.map((other) => ({
    label: nameAmong(folders, other.folder),
    note: describeActivity(other),
    isChosen: other === status,
    run: () => openLibrary(other.folder),
  }))
  const commands = [
    { label: 'Add a folder…', icon: FolderPlus, run: onAdd },
    { label: 'Show in file manager', icon: FolderOpen, run: () => attempt(() => call('revealFile', { path: folder })) },
    { label: 'Remove from the library…', icon: FolderMinus, run: () => onRemove(folder) },
  ]
  return (
    <header className={styles.bar}>
      <h1>Library</h1>
      <Menu groups={[choices, commands]}>
        <Button variant="quiet" title={folder} aria-label={`Folder: ${baseNameOf(folder)}`}>
          <span>{baseNameOf(folder)}</span>
          <ChevronDown />
        </Button>
      </Menu>
      <Indexing status={status} attempt={attempt} />
      <IconButton icon={FolderPlus} label="Add a folder" onClick={onAdd} />
    </header>
  )
}

function Indexing({ status, attempt }: { status: FolderStatus; attempt: Action['attempt'] }): ReactElement {
  const { folder, activity, problem } = status
  const isPaused = activity === 'paused'
  const isUnderWay = isPaused || isWorking(status)
  const progress = isUnderWay ? progressOf(status) : null
  const isUpToDate = activity === 'idle' && problem === null
  return (
    <fieldset className={styles.indexing} aria-label="Indexing">
      <span title={activity === 'embedding' ? 'For search by meaning. Keywords are found already.' : undefined}>
        {isUpToDate ? 'Up to date' : describeActivity(status)}
      </span>
      {progress && <ProgressBar label="Indexing" isPaused={isPaused} {...progress} />}
      {isUnderWay && (
        <IconButton
          icon={isPaused ? Play : Pause}
          label={isPaused ? 'Continue indexing' : 'Pause indexing'}
          onClick={() => attempt(() => call('pauseIndexing', { folder, isPaused: !isPaused }))}
        />
      )}
    </fieldset>
  )
}

/** Two folders of one name go by their paths. */
function nameAmong(folders: FolderStatus[], folder: string): string {
  const name = baseNameOf(folder)
  return folders.some((other) => other.folder !== folder && baseNameOf(other.folder) === name) ? folder : name
}
