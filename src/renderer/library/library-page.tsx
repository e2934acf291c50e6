import { FolderPlus, FolderX, LibraryBig } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { FolderStatus } from '@shared/contract/library'
import { call, pathOf } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { DropOverlay } from '../composer/drop-overlay'
import { SearchOffer } from '../models/search-models'
import { Button } from '../ui/button'
import { ErrorNotice, Notice } from '../ui/notice'
import { Failure, Loading, Vacancy } from '../ui/placeholder'
import { RemovalNotice, RemoveFolderDialog, type Removal } from './files/removal'
import { FolderBar } from './folder-bar'
import { FolderView } from './folder-view'
import styles from './library-page.module.css'
import { addFolders, chooseAndAddFolder, useFolders, useLibrary } from './library-store'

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
