import { Notification } from 'electron'
import { describeStatus, type ThreadSummary } from '@shared/contract/threads'
import type { MainWindow } from '../frontends/desktop/main-window'

/** Tells the user of a thread that has come to rest while they were looking elsewhere. */
export class Notifier {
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
