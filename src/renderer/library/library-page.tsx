import { ChevronDown, FolderMinus, FolderOpen, FolderPlus, FolderX, LibraryBig, Pause, Play } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { FolderStatus } from '@shared/contract/library'
import { baseNameOf } from '@shared/format/words'
import { call, pathOf } from '../bridge/client'
import { useAction, type Action } from '../bridge/hooks'
import { DropOverlay } from '../composer/drop-overlay'
import { SearchOffer } from '../models/search-models'
import { Button, IconButton } from '../ui/button'
import { Menu } from '../ui/menu'
import { ErrorNotice, Notice } from '../ui/notice'
import { Failure, Loading, Vacancy } from '../ui/placeholder'
import { ProgressBar } from '../ui/progress'
import { RemovalNotice, RemoveFolderDialog, type Removal } from './files/removal'
import { FolderView } from './folder-view'
import styles from './library-page.module.css'
import {
  addFolders,
  chooseAndAddFolder,
  describeActivity,
  isWorking,
  openLibrary,
  progressOf,
  useFolders,
  useLibrary,
} from './library-store'

export function LibraryPage(): ReactElement {
  const folders = useFolders()
  if (folders.state === 'loading') return <Loading label="Opening the library" />
  if (folders.state === 'failed') {
    return <Failure title="The library could not be opened" message={folders.message} onRetry={folders.retry} />
  }
  return <Library folders={folders.value} />
}

function Library({ folders }: { folders: FolderStatus[] }): ReactElement {
  const wanted = useLibrary((state) => state.folder)
  const status = folders.find(({ folder }) => folder === wanted) ?? folders[0]
  const { attempt, error } = useAction()
  const [removing, setRemoving] = useState<string | null>(null)
  const [removal, setRemoval] = useState<Removal | null>(null)
  const add = (): void => attempt(chooseAndAddFolder)

  function renderBody(): ReactElement {
    if (status === undefined) return <NoFolders onAdd={add} />
    const { folder, activity, problem } = status
    if (activity !== 'unavailable') {
      return <FolderView key={folder} status={status} onRemoved={setRemoval} />
    }
    return (
      <Vacancy
        icon={FolderX}
        title={`${folder} is unavailable`}
        message={`${problem ?? ''} Citations of its files still open.`}
      >
        <Button onClick={() => attempt(() => call('addFolder', { folder }))}>Look again</Button>
        <Button onClick={() => setRemoving(folder)}>Remove from the library</Button>
      </Vacancy>
    )
  }

  return (
    <section className={styles.page} aria-label="Library">
      <FolderBar folders={folders} status={status} attempt={attempt} onAdd={add} onRemove={setRemoving} />
      <div className={styles.notices}>
        <ErrorNotice message={error} />
        {status?.problem && status.activity !== 'unavailable' && <Notice tone="warning">{status.problem}</Notice>}
        {removal && <RemovalNotice removal={removal} onDismiss={() => setRemoval(null)} />}
        {status && status.activity !== 'unavailable' && <SearchOffer />}
      </div>
      {renderBody()}
      {removing !== null && (
        <RemoveFolderDialog
          folder={removing}
          folders={folders.map(({ folder }) => folder)}
          onRemoved={setRemoval}
          onClose={() => setRemoving(null)}
        />
      )}
      <DropOverlay
        title="Drop a folder to add it to the library"
        onDrop={(files) => attempt(() => addFolders(files.map(pathOf).filter(Boolean)))}
      />
    </section>
  )
}

function NoFolders({ onAdd }: { onAdd: () => void }): ReactElement {
  return (
    <Vacancy
      icon={LibraryBig}
      title="Your library is empty"
      message="Add a folder of papers, reports, slides, spreadsheets or scans. Footnote indexes it on this computer, keeps up as it changes, and never alters your files."
    >
      <Button variant="primary" icon={FolderPlus} onClick={onAdd}>
        Add a folder…
      </Button>
    </Vacancy>
  )
}

interface FolderBarProps {
  folders: FolderStatus[]
  /** Of the folder on show. */
  status: FolderStatus | undefined
  attempt: Action['attempt']
  onAdd: () => void
  onRemove: (folder: string) => void
}

function FolderBar({ folders, status, attempt, onAdd, onRemove }: FolderBarProps): ReactElement {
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
