import { join } from 'node:path'
import electron, { app, clipboard, dialog, type BrowserWindow } from 'electron'
import { EXPORT_FORMATS, type exportShellCalls } from '@shared/contract/export'
import type { Handlers } from '@shared/contract/ipc'
import { writeUserFile } from '../platform/files'
import type { Workspace } from '../workspace/types'

interface RichText {
  html: string
  text: string
}

export function exportHandlers(workspace: Workspace, window: BrowserWindow): Handlers<keyof typeof exportShellCalls> {
  return {
    async saveReport(request) {
      const { fileName, content } = await workspace.call('exportReport', request)
      const { label, extensions } = EXPORT_FORMATS[request.format]
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: join(app.getPath('documents'), fileName),
        filters: [{ name: label, extensions }],
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      })
      if (canceled) return null
      await writeUserFile(filePath, content)
      return filePath
    },

    async copyReport(request) {
      await copy(await workspace.call('getRichText', request))
    },
  }
}

/** Electron 44 replaced an object of formats with `ClipboardItem`s. */
async function copy({ html, text }: RichText): Promise<void> {
  const { ClipboardItem } = electron as Partial<typeof electron>
  if (ClipboardItem) await clipboard.write([new ClipboardItem({ 'text/html': html, 'text/plain': text })])
  else (clipboard as unknown as { write(data: RichText): void }).write({ html, text })
}
