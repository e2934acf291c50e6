import { BrowserWindow, shell, type WebContents } from 'electron'
import type { desktopCalls } from '@shared/calls/desktop'
import type { Handlers } from '@shared/ipc'
import { showChoices } from './context-menu'
import type { MainWindow } from './main-window'

export function windowHandlers(main: MainWindow, page: WebContents): Handlers<keyof typeof desktopCalls> {
  return {
    describePage: (description) => main.describePage(description),
    zoom: (step) => main.zoom(step),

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
