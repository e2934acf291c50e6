import { PanelLeft, X } from 'lucide-react'
import { Tooltip } from 'radix-ui'
import { useEffect, type ReactElement } from 'react'
import { z } from 'zod'
import { AFRESH } from '@shared/contract/bridge'
import { citationSchema } from '@shared/report/schema'
import { onPush } from '../bridge/client'
import { bindCommands } from '../commands/bind'
import { describeShortcut } from '../commands/shortcuts'
import { lookForDamage, useDamage } from '../data/damage-store'
import { pollDownloads, refreshBuiltins } from '../models/builtins-store'
import { useNewNote } from '../notes/notes-store'
import { Palette } from '../palette/palette'
import { usePalette } from '../palette/palette-store'
import { refreshProjects, useProjects } from '../projects/projects-store'
import { refreshSettings, useSettings } from '../settings/settings-store'
import { closeSource, openSource, useSource } from '../source/source-store'
import { RenameDialog, Sidebar } from '../threads/sidebar'
import { undoDelete } from '../threads/thread-actions'
import { openThread, refreshThreads, useThreads } from '../threads/threads-store'
import { Button, IconButton } from '../ui/button'
import { Failure } from '../ui/placeholder'
import { WelcomePage } from '../welcome/welcome-page'
import styles from './app.module.css'
import { ErrorBoundary } from './error-boundary'
import { later } from './later'
import { Pane, showSidebar, uncoverCentre, useLayout } from './pane'
import { attempt, dismissProblem, useProblem } from './toast-store'
import toastsStyles from './toasts.module.css'

/** Long enough for the window to have opened. */
const PRELOAD_AFTER_MS = 600

const ThreadPage = later(async () => (await import('../conversation/thread-page')).ThreadPage)
const LibraryPage = later(async () => (await import('../library/library-page')).LibraryPage)
const ProjectPage = later(async () => (await import('../projects/project-page')).ProjectPage)
const ProjectDialogs = later(async () => (await import('../projects/dialogs')).ProjectDialogs)
const NotesPage = later(async () => (await import('../notes/notes')).NotesPage)
const NewNoteDialog = later(async () => (await import('../notes/remark-dialog')).NewNoteDialog)
const SourcePane = later(async () => (await import('../source/source-pane')).SourcePane)
const DamagePage = later(async () => (await import('../data/damage-page')).DamagePage)
const SettingsDialog = later(async () => (await import('../settings/settings-dialog')).SettingsDialog)

export function App(): ReactElement {
  const threadId = useThreads((state) => state.openThreadId)
  const showsLibrary = useThreads((state) => state.showsLibrary)
  const showsNotes = useThreads((state) => state.showsNotes)
  const newNote = useNewNote((state) => state.subject)
  const projectId = useThreads((state) => state.openProjectId)
  const projectDialog = useProjects((state) => state.dialog)
  const reopenings = useThreads((state) => state.reopenings)
  const selection = useSource((state) => state.selection)
  const settingsOpen = useSettings((state) => state.dialogOpen)
  const failureToOpen = useThreads((state) => (state.threads === null ? state.error : null))
  const renaming = useThreads((state) => state.renaming)
  const paletteOpen = usePalette((state) => state.isOpen)
  const hidesSidebar = useLayout((layout) => layout.hidesSidebar)
  const damaged = useDamage((state) => (state.isDismissed ? null : state.damaged))
  useEffect(keepFresh, [])
  useEffect(bindCommands, [])
  useEffect(keepSource, [])
  useEffect(preloadSoon, [])
  useEffect(pollDownloads, [])

  if (damaged !== null) {
    const read = (): void => useDamage.setState({ isDismissed: true })
    return <DamagePage data={damaged} onRead={failureToOpen === null ? read : null} />
  }
  if (failureToOpen !== null) return <Failure title="Footnote could not open your research" message={failureToOpen} />
  return (
    <Tooltip.Provider delayDuration={350}>
      <div className={styles.app} data-source-open={selection !== null} data-sidebar-hidden={hidesSidebar}>
        <Pane side="left">
          <Sidebar />
        </Pane>
        {hidesSidebar && (
          <div className={styles.reveal}>
            <IconButton icon={PanelLeft} label="Show the sidebar" onClick={showSidebar} />
          </div>
        )}
        <main
          className={styles.centre}
          data-pane="centre"
          tabIndex={-1}
          onPointerDown={uncoverCentre}
          onKeyUp={({ key }) => (key === 'Tab' || key === 'F6') && uncoverCentre()}
        >
          <ErrorBoundary key={`${threadId} ${showsLibrary} ${showsNotes} ${projectId} ${reopenings}`}>
            {threadId !== null ? (
              <ThreadPage threadId={threadId} />
            ) : showsNotes ? (
              <NotesPage />
            ) : showsLibrary ? (
              <LibraryPage />
            ) : projectId !== null ? (
              <ProjectPage projectId={projectId} />
            ) : (
              <WelcomePage />
            )}
          </ErrorBoundary>
        </main>
        {selection && (
          <Pane side="right">
            <ErrorBoundary onClose={closeSource}>
              <SourcePane selection={selection} />
            </ErrorBoundary>
          </Pane>
        )}
      </div>
      {settingsOpen && <SettingsDialog />}
      {renaming && <RenameDialog thread={renaming} />}
      {projectDialog && <ProjectDialogs dialog={projectDialog} />}
      {newNote && <NewNoteDialog subject={newNote} />}
      {paletteOpen && <Palette />}
      <Toasts />
    </Tooltip.Provider>
  )
}

function preloadSoon(): () => void {
  const parts = [ThreadPage, SourcePane, LibraryPage, SettingsDialog]
  const timer = setTimeout(() => parts.forEach((part) => void part.preload()), PRELOAD_AFTER_MS)
  return () => clearTimeout(timer)
}

/** The command line shares the data and sends no push, so coming back to the window refreshes it too. */
function keepFresh(): () => void {
  function refresh(): void {
    if (useThreads.getState().threads !== null) void refreshThreads()
    void refreshProjects()
    void refreshSettings()
    void refreshBuiltins()
  }
  window.addEventListener('focus', refresh)
  const stopListening = onPush((push) => {
    if (push.type === 'threads-changed') void Promise.all([refreshThreads(), refreshProjects()])
    if (push.type === 'database-damaged') void lookForDamage()
    if (push.type === 'show-thread') openThread(push.threadId)
  })
  return () => {
    window.removeEventListener('focus', refresh)
    stopListening()
  }
}

const KEY = 'open-source'

const selectionSchema = z.object({
  listId: z.string(),
  noun: z.enum(['Citation', 'Passage']).nullable(),
  excerpts: z.array(citationSchema.omit({ number: true, quote: true })),
  index: z.int(),
})

/** Reopens the source after a crash of the page, which the session's storage outlives. A restart begins without it. */
function keepSource(): () => void {
  const saved = location.hash === AFRESH ? null : sessionStorage.getItem(KEY)
  sessionStorage.removeItem(KEY)
  const stop = useSource.subscribe(({ selection }) => {
    if (selection) sessionStorage.setItem(KEY, JSON.stringify(selectionSchema.safeParse(selection).data ?? null))
    else sessionStorage.removeItem(KEY)
  })
  const selection = saved === null ? undefined : selectionSchema.safeParse(JSON.parse(saved)).data
  if (selection) openSource(selection, null)
  return stop
}

const MOST_SHOWN = 3

function Toasts(): ReactElement {
  const deleted = useThreads((state) => state.deleted)
  const { message } = useProblem()
  return (
    <section className={toastsStyles.toasts} aria-label="Notices" aria-live="polite">
      {deleted.slice(-MOST_SHOWN).map((deletion) => (
        <div key={deletion.thread.threadId}>
          <p>
            Deleted <bdi>{deletion.thread.title}</bdi>
          </p>
          <Button variant="quiet" onClick={() => attempt(() => undoDelete(deletion))}>
            Undo
            {deletion === deleted.at(-1) && <kbd aria-hidden>{describeShortcut('CmdOrCtrl+Z')}</kbd>}
          </Button>
        </div>
      ))}
      {message !== null && (
        <div>
          <p role="alert">{message}</p>
          <Button variant="quiet" icon={X} aria-label="Dismiss" onClick={dismissProblem} />
        </div>
      )}
    </section>
  )
}
