import { BookMarked, Ellipsis, FilePlus, FolderOpen, FolderPlus, Globe, Pencil, Plus, Trash2 } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { useCallback, useEffect, useMemo, useState, type ReactElement } from 'react'
import type { FolderStatus } from '@shared/contract/library'
import type { Project, ProjectContents } from '@shared/contract/projects'
import { UserError } from '@shared/errors'
import { call, pathOf } from '../bridge/client'
import { useAction, useFollowed } from '../bridge/hooks'
import { Composer } from '../composer/composer'
import { RemovalNotice, type Removal } from '../library/files/removal'
import { Files } from '../library/folder-view'
import { describeActivity, isWorking } from '../library/library-store'
import { SearchOffer } from '../models/search-models'
import { Notes } from '../notes/notes'
import { useNoteCount } from '../notes/notes-store'
import toolbarStyles from '../report/toolbar.module.css'
import { Button } from '../ui/button'
import { Menu, type MenuItem } from '../ui/menu'
import { ErrorNotice } from '../ui/notice'
import { Failure, Loading, Vacancy } from '../ui/placeholder'
import { Spinner } from '../ui/progress'
import { Overview } from './overview'
import styles from './project-page.module.css'
import { showProjectDialog, useProject } from './projects-store'

export function ProjectPage({ projectId }: { projectId: string }): ReactElement {
  const project = useProject(projectId)
  const contents = useFollowed(useCallback(() => call('getProjectContents', { projectId }), [projectId]))
  if (contents.state === 'failed')
    return <Failure title="This project could not be opened" message={contents.message} onRetry={contents.retry} />
  if (project === null || contents.state === 'loading') return <Loading label="Opening the project" />
  return <Home project={project} contents={contents.value} />
}

function Home({ project, contents }: { project: Project; contents: ProjectContents }): ReactElement {
  const { projectId, name } = project
  const { documents, statuses } = contents
  const { attempt, error } = useAction()
  const [removal, setRemoval] = useState<Removal | null>(null)
  const noteCount = useNoteCount(projectId)
  const place = useMemo(() => ({ projectId }), [projectId])
  useEffect(() => noteVisitOnLeaving(projectId), [projectId])

  const add = (paths: string[]): Promise<void> => call('addProjectPaths', { projectId, paths })
  const ways: MenuItem[] = [
    {
      label: 'Add a folder…',
      icon: FolderPlus,
      run: () => attempt(async () => add([(await call('pickFolder', undefined)) ?? []].flat())),
    },
    { label: 'Add files…', icon: FilePlus, run: () => attempt(async () => add(await call('pickFiles', undefined))) },
    { label: 'Add from Zotero…', icon: BookMarked, run: () => showProjectDialog({ kind: 'zotero', project }) },
    { label: 'Save a web page…', icon: Globe, run: () => showProjectDialog({ kind: 'page', project }) },
  ]
  const commands = [
    { label: 'Name and instructions…', icon: Pencil, run: () => showProjectDialog({ kind: 'edit', project }) },
    { label: 'Delete the project…', icon: Trash2, run: () => showProjectDialog({ kind: 'delete', project }) },
  ]

  async function addDropped(files: File[]): Promise<void> {
    const stray = files.find((file) => pathOf(file) === '')
    if (stray) throw new UserError(`${stray.name} is not a file on this computer. Save it first, then drop it.`)
    await add(files.map(pathOf))
  }

  return (
    <>
      <Tabs.Root defaultValue="overview" asChild>
        <section className={styles.page} aria-label="Project">
          <header className={styles.bar}>
            <h1 dir="auto">{name}</h1>
            <Tabs.List className={toolbarStyles.tabs} aria-label="Project">
              <Tabs.Trigger value="overview">Overview</Tabs.Trigger>
              <Tabs.Trigger value="documents">
                Documents <span>{documents.length.toLocaleString('en-US')}</span>
              </Tabs.Trigger>
              <Tabs.Trigger value="notes">
                Notes <span>{noteCount.toLocaleString('en-US')}</span>
              </Tabs.Trigger>
            </Tabs.List>
            <Indexing statuses={statuses} />
            <Menu groups={[ways]} align="end">
              <Button variant="quiet" icon={Plus}>
                Add sources
              </Button>
            </Menu>
            <Menu groups={[commands]} align="end">
              <Button variant="quiet" icon={Ellipsis} aria-label="Project actions" />
            </Menu>
          </header>
          <div className={styles.notices}>
            <ErrorNotice message={error} />
            {removal && <RemovalNotice removal={removal} onDismiss={() => setRemoval(null)} />}
            {documents.length > 0 && <SearchOffer />}
          </div>
          <Tabs.Content value="overview" className={styles.scroller}>
            <Overview project={project} contents={contents} ways={ways} attempt={attempt} />
          </Tabs.Content>
          <Tabs.Content value="documents" className={styles.list} tabIndex={undefined}>
            {documents.length > 0 ? (
              <Files place={place} files={documents} onRemoved={setRemoval} />
            ) : (
              <Vacancy icon={FolderOpen} title="No documents yet" message="Add sources, or drop files anywhere." />
            )}
          </Tabs.Content>
          <Tabs.Content value="notes" className={styles.list} tabIndex={undefined}>
            <Notes projectId={projectId} />
          </Tabs.Content>
        </section>
      </Tabs.Root>
      <Composer thread={null} mode={{ kind: 'start' }} drop={{ title: `Drop to add to “${name}”`, add: addDropped }} />
    </>
  )
}

/** What is new stays marked for as long as the user is looking. */
function noteVisitOnLeaving(projectId: string): () => void {
  // It fails for a project that has just been deleted, and otherwise costs only a second showing of the news.
  const note = (): void => void call('visitProject', { projectId }).catch(() => undefined)
  window.addEventListener('pagehide', note)
  return () => {
    window.removeEventListener('pagehide', note)
    note()
  }
}

function Indexing({ statuses }: { statuses: FolderStatus[] }): ReactElement | null {
  const working = statuses.find(isWorking)
  return working ? (
    <span className={styles.indexing}>
      <Spinner />
      {describeActivity(working)}
    </span>
  ) : null
}
