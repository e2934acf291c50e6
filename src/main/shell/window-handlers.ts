import { existsSync, readFileSync } from 'node:fs'
import { BrowserWindow, shell, type WebContents } from 'electron'
import type { desktopCalls } from '@shared/contract/desktop'
import type { Handlers } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import { describeFileProblem } from '../file-problem'
import type { MainWindow } from '../frontends/desktop/main-window'
import { writePrivateFile } from '../platform/files'
import { showChoices } from './context-menu'

export function windowHandlers(main: MainWindow, page: WebContents): Handlers<keyof typeof desktopCalls> {
  return {
    describePage: (description) => main.describePage(description),
    reloadPage() {
      page.reload()
    },
    zoom: (step) => main.zoom(step),

    loadUnsent: () => (existsSync(main.unsentPath) ? readFileSync(main.unsentPath, 'utf8') : null),

    saveUnsent({ json }) {
      try {
        writePrivateFile(main.unsentPath, json)
      } catch (error) {
        throw new UserError(`What you type cannot be saved until you send it. ${describeFileProblem(error)}`)
      }
      // The page's own storage says which thread is open, and so where to find the text after a crash.
      page.session.flushStorageData()
    },

    showContextMenu(choices) {
      const window = BrowserWindow.fromWebContents(page)
      return window && showChoices(window, choices)
    },

    async openLog() {
      const problem = await shell.openPath(main.log.path)
      if (problem !== '') shell.showItemInFolder(main.log.path)
    },
  }
}
