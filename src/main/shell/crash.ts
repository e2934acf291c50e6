import { dialog, type BrowserWindow } from 'electron'
import { AFRESH } from '@shared/contract/bridge'
import type { Log } from '../frontends/desktop/log'
import { pageUrl } from '../frontends/desktop/page'

const MOST_RELOADS = 2
const WITHIN_MS = 60_000

/** Runs live in this process, so a page that crashes only has to be loaded again. If it keeps crashing, the user decides. */
export function reloadAfterCrashes(window: BrowserWindow, log: Log): void {
  let crashes: number[] = []
  const load = (hash: string): void => {
    if (!window.isDestroyed()) window.loadURL(pageUrl() + hash).catch((error: unknown) => log.failure('reload', error))
  }

  async function ask(): Promise<void> {
    const { response } = await dialog.showMessageBox(window, {
      type: 'error',
      message: 'Footnote’s window keeps crashing.',
      detail: `Your research is saved, and any that is running goes on. The log is in ${log.path}.`,
      buttons: ['Open the start page', 'Try again', 'Close the window'],
      cancelId: 0,
    })
    if (response === 2) window.close()
    else load(response === 0 ? AFRESH : '')
  }

  window.webContents.on('render-process-gone', (_, { reason, exitCode }) => {
    if (reason === 'clean-exit') return
    log.note(`page gone: ${reason} ${exitCode}`)
    crashes = [...crashes.filter((at) => performance.now() - at < WITHIN_MS), performance.now()]
    // Navigating from within this event crashes the main process.
    setImmediate(() => (crashes.length > MOST_RELOADS ? void ask() : load('')))
  })
}
