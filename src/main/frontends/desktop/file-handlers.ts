import { app, BrowserWindow, clipboard, dialog, shell, type OpenDialogOptions, type WebContents } from 'electron'
import type { Handlers } from '@shared/contract/ipc'
import { exportHandlers } from '../../shell/export-handlers'
import type { Workspace } from '../../workspace/types'

type DesktopCall =
  'pickFolder' | 'pickFiles' | 'pickModelFile' | 'saveReport' | 'copyReport' | 'copyText' | 'openLink' | 'revealFile'

export function desktopHandlers(workspace: Workspace, page: WebContents): Handlers<DesktopCall> {
  const window = BrowserWindow.fromWebContents(page)
  if (window === null) throw new Error('The page has no window.')
  const pick = async (options: OpenDialogOptions): Promise<string[]> =>
    (await dialog.showOpenDialog(window, { defaultPath: app.getPath('documents'), ...options })).filePaths

  return {
    pickFolder: async () =>
      (await pick({ title: 'Choose a folder to research', properties: ['openDirectory'] }))[0] ?? null,
    pickFiles: () => pick({ title: 'Add files', properties: ['openFile', 'multiSelections'] }),
    async pickModelFile() {
      const filters = [{ name: 'GGUF models', extensions: ['gguf'] }]
      return (await pick({ title: 'Choose a model', properties: ['openFile'], filters }))[0] ?? null
    },

    ...exportHandlers(workspace, window),

    async openLink({ url }) {
      await shell.openExternal(new URL(url).href)
    },

    revealFile({ path }) {
      shell.showItemInFolder(path)
    },

    async copyText({ text }) {
      await clipboard.writeText(text)
    },
  }
}
