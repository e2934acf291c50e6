import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app, BrowserWindow, session } from 'electron'
import { messageOf } from '@shared/errors'
import { PRINT_DEADLINE_MS, PRINT_FILES, PRINT_SWITCH } from '../../platform/print-pdf'
import { refuseDictionaries } from './page'

export function isPrinter(): boolean {
  return app.commandLine.hasSwitch(PRINT_SWITCH)
}

/** The whole life of a process that `print-pdf.ts` starts: one page in, one PDF out. */
export function startPrinter(): void {
  const folder = app.commandLine.getSwitchValue(PRINT_SWITCH)
  app.setPath('userData', join(folder, 'profile'))
  app.dock?.hide()
  refuseDictionaries()
  // Whoever started it may have been killed.
  setTimeout(() => app.exit(1), PRINT_DEADLINE_MS)
  print(folder).then(
    () => app.exit(0),
    (error: unknown) => {
      console.error(messageOf(error))
      app.exit(1)
    },
  )
}

async function print(folder: string): Promise<void> {
  await app.whenReady()
  session.defaultSession.webRequest.onBeforeRequest(({ resourceType }, decide) =>
    decide({ cancel: resourceType !== 'mainFrame' }),
  )
  // With no display, a window that is not offscreen crashes.
  const window = new BrowserWindow({
    show: false,
    webPreferences: { offscreen: true, javascript: false, spellcheck: false },
  })
  await window.loadFile(join(folder, PRINT_FILES.page))
  const pdf = await window.webContents.printToPDF({
    preferCSSPageSize: true,
    generateTaggedPDF: true,
    generateDocumentOutline: true,
  })
  await writeFile(join(folder, PRINT_FILES.pdf), pdf)
}
