import { app, Notification } from 'electron'
import { describeStatus, type ThreadSummary } from '@shared/contract/threads'
import type { Host } from '../../platform/host'
import { openWorkspace } from '../../workspace/open'
import type { Workspace } from '../../workspace/types'
import { answerCalls } from './calls'
import type { Answer } from './ipc'
import type { MainWindow } from './main-window'

/** Opens the workspace for the window. If it cannot open, each call is told why. */
export function serve(host: Host, window: MainWindow): Answer {
  function open(after: Promise<unknown>): Promise<Workspace> {
    const opening = after.catch(() => undefined).then(() => openWorkspace(host))
    opening.then((opened) => attend(opened, window)).catch((error: unknown) => window.log.failure('start', error))
    return opening
  }
  let workspace = open(Promise.resolve())
  const close = (): Promise<void> => workspace.then((opened) => opened.close()).catch(() => undefined)

  app.once('will-quit', (event) => {
    event.preventDefault()
    // Electron ignores a quit that is asked for while it is still handling this one.
    void close().then(() => setImmediate(() => app.quit()))
  })

  function whileClosed(work: () => void): Promise<void> {
    const done = close().then(work)
    workspace = open(done)
    return done
  }
  return answerCalls({ host, workspace: () => workspace, whileClosed }, window)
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
  if (workspace.damage() === null) await workspace.call('emptyTrash', undefined)
}

/** Notifies the user when a thread finishes or needs them while they are looking elsewhere. */
class Notifier {
  /** Also keeps each from being collected, after which a click on it would go unheard. */
  private readonly shown = new Map<string, Notification>()

  constructor(private readonly window: MainWindow) {}

  threadMoved(thread: ThreadSummary): void {
    const { threadId, title, status, isPaused } = thread
    this.shown.get(threadId)?.close()
    this.shown.delete(threadId)
    const isNews = isPaused || ['waiting', 'completed', 'partial', 'failed'].includes(status)
    if (!isNews || this.window.isShowing(threadId) || !Notification.isSupported()) return

    const notification = new Notification({ title: describeStatus(thread), body: title, icon: this.window.icon })
    notification.on('click', () => this.window.showThread(threadId))
    this.shown.set(threadId, notification)
    notification.show()
  }
}
