import { Tooltip } from 'radix-ui'
import { type ReactElement, useEffect } from 'react'
import { onPush } from '../bridge/client'
import { ThreadPage } from '../conversation/thread-page'
import { LibraryPage } from '../library/library-page'
import { pollDownloads, refreshBuiltins } from '../models/builtins-store'
import { SettingsDialog } from '../settings/settings-dialog'
import { refreshSettings, useSettings } from '../settings/settings-store'
import { SourcePane } from '../source/source-pane'
import { useSource } from '../source/source-store'
import { Sidebar } from '../threads/sidebar'
import { refreshThreads, useThreads } from '../threads/threads-store'
import { Failure } from '../ui/placeholder'
import { WelcomePage } from '../welcome/welcome-page'
import styles from './app.module.css'
import { ErrorBoundary } from './error-boundary'

export function App(): ReactElement {
  const threadId = useThreads((state) => state.openThreadId)
  const showsLibrary = useThreads((state) => state.showsLibrary)
  const selection = useSource((state) => state.selection)
  const settingsOpen = useSettings((state) => state.dialogOpen)
  const failureToOpen = useThreads((state) => (state.threads === null ? state.error : null))
  useEffect(keepFresh, [])
  useEffect(pollDownloads, [])

  if (failureToOpen !== null) return <Failure title="Footnote could not open your research" message={failureToOpen} />
  return (
    <Tooltip.Provider delayDuration={350}>
      <div className={styles.app} data-source-open={selection !== null}>
        <div className={styles.left}>
          <Sidebar />
        </div>
        <main className={styles.centre}>
          <ErrorBoundary key={`${threadId} ${showsLibrary}`}>
            {threadId !== null ? <ThreadPage threadId={threadId} /> : showsLibrary ? <LibraryPage /> : <WelcomePage />}
          </ErrorBoundary>
        </main>
        {selection && (
          <div className={styles.right}>
            <ErrorBoundary>
              <SourcePane selection={selection} />
            </ErrorBoundary>
          </div>
        )}
      </div>
      {settingsOpen && <SettingsDialog />}
    </Tooltip.Provider>
  )
}

/** The command line shares the data and sends no push, so coming back to the window refreshes it too. */
function keepFresh(): () => void {
  function refresh(): void {
    void refreshThreads()
    void refreshSettings()
    void refreshBuiltins()
  }
  refresh()
  window.addEventListener('focus', refresh)
  const stopListening = onPush((push) => {
    if (push.type === 'threads-changed') void refreshThreads()
  })
  return () => {
    window.removeEventListener('focus', refresh)
    stopListening()
  }
}
