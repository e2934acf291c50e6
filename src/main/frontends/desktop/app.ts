import { enableCompileCache } from 'node:module'
import { join } from 'node:path'
import { app, dialog, Menu } from 'electron'
import { messageOf } from '@shared/errors'
import type { Host } from '../../platform/host'
import { bindIpc } from './ipc'
import { Log } from './log'
import type { MainWindow } from './main-window'
import { lockDown, pageSession, refuseDictionaries, registerScheme, servePage } from './page'
import { createWindowHost } from './window-host'

/** The `appId` in `packaging/config.js`. */
const APP_ID = 'app.footnote.desktop'

export function startApp(): void {
  let host: Host
  try {
    host = createWindowHost()
  } catch (error) {
    dialog.showErrorBox('Footnote cannot start', messageOf(error))
    return app.exit(1)
  }

  // Set first, since the single-instance lock lives there: one window for each data folder.
  app.setPath('userData', join(host.home, 'window'))
  if (!app.requestSingleInstanceLock()) return app.quit()
  enableCompileCache(join(app.getPath('userData'), 'compiled'))
  // This call undoes --no-sandbox, without which Chromium does not start as root.
  if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox()
  registerScheme()
  refuseDictionaries()
  // The page's commands make the menu, so Electron need not build its own meanwhile.
  Menu.setApplicationMenu(null)
  // Windows shows a notification only under the id of the app's shortcut, or of a program that has none.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath)
  // Only what is imported from here on comes from the compile cache.
  void Promise.all([import('./main-window'), app.whenReady()]).then(([{ MainWindow }]) => run(host, MainWindow))
}

function run(host: Host, Window: typeof MainWindow): void {
  const log = new Log(join(host.home, 'logs', 'footnote.log'))
  lockDown()
  servePage(pageSession())
  const window = new Window(host, log)
  window.show()

  bindIpc(async () => (await import('./serve')).serve(host, window))

  log.note(`start: Footnote ${app.getVersion()}, Electron ${process.versions.electron}, ${process.platform}`)
  process.on('uncaughtExceptionMonitor', (error) => log.failure('the main process', error))
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion(), iconPath: window.icon })
  app.dock?.setIcon(window.icon)
  app.on('second-instance', () => window.show())
  app.on('activate', () => window.show())
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit()
  })
}
