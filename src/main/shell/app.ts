import { join } from 'node:path'
import { app, BrowserWindow, dialog, nativeTheme, net, session } from 'electron'
import { messageOf } from '@shared/errors'
import type { Host } from '../host'
import { createNodeHost } from '../node-host'
import { proxyFromPac, proxyFromVariables } from '../proxy'
import type { Workspace } from '../workspace/types'
import { bindIpc } from './ipc'
import { systemKeychain } from './keychain'
import { installMenu } from './menu'
import { registerScheme, servePage } from './page'
import { lockDown, pageSession } from './security'
import { openWindow } from './window'

export function startApp(): void {
  let host: Host
  try {
    // Chromium's network stack follows the system's proxy settings.
    const fetch: Host['fetch'] = (url, init) =>
      net.fetch(url instanceof URL ? url.href : url, { ...init, credentials: 'omit' })
    const proxyFor: Host['proxyFor'] = async (url) =>
      proxyFromVariables(host.env, url) ?? proxyFromPac(await session.defaultSession.resolveProxy(url))
    host = { ...createNodeHost(), keychain: systemKeychain, fetch, proxyFor }
  } catch (error) {
    dialog.showErrorBox('Footnote cannot start', messageOf(error))
    return app.exit(1)
  }

  // Set first, since the single-instance lock lives there: one window for each data folder.
  app.setPath('userData', join(host.home, 'window'))
  if (!app.requestSingleInstanceLock()) return app.quit()
  // This call undoes --no-sandbox, without which Chromium does not start as root.
  if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox()
  registerScheme()
  void app.whenReady().then(() => run(host))
}

function run(host: Host): void {
  lockDown()
  servePage(pageSession())
  installMenu()
  openWindow()

  // Loaded after the window opens, since it takes a moment. If it cannot open, the page is told why.
  const workspace = import('../workspace/open').then(async ({ openWorkspace }) => {
    const opened = openWorkspace(host)
    nativeTheme.themeSource = (await opened.call('getSettings', undefined)).settings.theme
    return opened
  })
  bindIpc(workspace)
  closeBeforeQuit(workspace)

  app.on('second-instance', showWindow)
  app.on('activate', showWindow)
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit()
  })
}

function showWindow(): void {
  const window = BrowserWindow.getAllWindows()[0] ?? openWindow()
  if (window.isMinimized()) window.restore()
  window.focus()
}

function closeBeforeQuit(workspace: Promise<Workspace>): void {
  app.once('will-quit', (event) => {
    event.preventDefault()
    void workspace
      .then((opened) => opened.close())
      .catch(() => undefined)
      // Electron ignores a quit that is asked for while it is still handling this one.
      .then(() => setImmediate(() => app.quit()))
  })
}
