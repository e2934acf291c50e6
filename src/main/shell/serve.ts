import { app } from 'electron'
import type { Host } from '../host'
import { openWorkspace } from '../workspace/open'
import type { Workspace } from '../workspace/types'
import { answerCalls } from './calls'
import type { Answer } from './ipc'
import type { MainWindow } from './main-window'
import { Notifier } from './notifier'

/** Opens the workspace for the window. If it cannot open, each call is told why. */
export function serve(host: Host, window: MainWindow): Answer {
  const workspace = Promise.try(openWorkspace, host)
  workspace.then((opened) => attend(opened, window)).catch((error: unknown) => window.log.failure('start', error))
  closeBeforeQuit(workspace)
  return answerCalls(workspace, window)
}

async function attend(workspace: Workspace, window: MainWindow): Promise<void> {
  const notifier = new Notifier(window)
  workspace.onThreadsChanged((moved) => {
    window.push({ type: 'threads-changed' })
    if (!moved) return
    window.log.note(`thread ${moved.threadId}: ${moved.isPaused ? 'paused' : moved.status}`)
    notifier.threadMoved(moved)
  })
  workspace.watchLibrary(() => window.push({ type: 'library-changed' }))
  // Only the window offers an undo, so whatever is in the trash now was left there by a crash.
  await workspace.call('emptyTrash', undefined)
}

function closeBeforeQuit(workspace: Promise<Workspace>): void {
  app.once('will-quit', (event) => {
    event.preventDefault()
    void workspace
      .then((opened) => opened.close())
      .catch(() => undefined)
      // Electron ignores a quit that is asked for while it is still handling this one.
      .then(() => setImmediate(() => app.quit()))
  })
}
