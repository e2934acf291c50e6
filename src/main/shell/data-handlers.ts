import { join } from 'node:path'
import { app, BrowserWindow, dialog, type WebContents } from 'electron'
import type { dataShellCalls } from '@shared/contract/data'
import type { Handlers } from '@shared/contract/ipc'
import { DamagedError } from '@shared/errors'
import type { Host } from '../platform/host'
import { describeData, restore } from '../workspace/data-handlers'
import type { Workspace } from '../workspace/types'

/** The window's workspace, which a restore closes and opens anew. */
export interface Served {
  host: Host
  /** Rejects if it could not be opened. */
  workspace(): Promise<Workspace>
  /** Calls that come meanwhile wait for the new one. */
  whileClosed(work: () => void): Promise<void>
}

const FILTERS = [
  { name: 'Footnote backups', extensions: ['footnote', 'backup', 'db'] },
  { name: 'All files', extensions: ['*'] },
]

export function dataShellHandlers(served: Served, page: WebContents): Handlers<keyof typeof dataShellCalls> {
  const { host } = served
  const window = BrowserWindow.fromWebContents(page)
  if (window === null) throw new Error('The page has no window.')
  return {
    async describeData() {
      const damage = await served.workspace().then(
        (workspace) => workspace.damage(),
        (error: unknown) => (error instanceof DamagedError ? error.message : null),
      )
      return describeData(host, damage)
    },

    async saveBackup() {
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: join(app.getPath('documents'), `Footnote ${host.now().toLocaleDateString('sv')}.footnote`),
        filters: FILTERS,
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      })
      return canceled ? null : (await served.workspace()).call('backUp', { out: filePath })
    },

    async pickBackup() {
      const options = { title: 'Choose a backup', defaultPath: app.getPath('documents'), filters: FILTERS }
      return (await dialog.showOpenDialog(window, { ...options, properties: ['openFile'] })).filePaths[0] ?? null
    },

    restoreData: ({ file }) =>
      restore(host, file, async (swap) => {
        // Asked first, so that research is not stopped for a restore that would be refused.
        const workspace = await served.workspace().catch(() => null)
        workspace?.requireAlone()
        await served.whileClosed(swap)
      }),
  }
}
