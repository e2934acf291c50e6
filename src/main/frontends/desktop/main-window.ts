import { join } from 'node:path'
import { app, BrowserWindow, dialog, nativeTheme, screen } from 'electron'
import { AFRESH, PUSH_CHANNEL } from '@shared/contract/bridge'
import type { Input, Push } from '@shared/contract/ipc'
import type { Host } from '../../platform/host'
import type { Log } from './log'
import { showCommands, showTextMenu } from './menu'
import { CHECKS_SPELLING, pageSession, pageUrl } from './page'
import { loadWindowState, placeOnScreen, saveWindowState, type WindowState } from './window-state'

const ZOOMS = [0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2]
const SETTLE_MS = 300

/** The one window, and what is remembered of it. On macOS it may be closed and opened again while the app runs. */
export class MainWindow {
  readonly icon: string
  readonly unsentPath: string
  private readonly statePath: string
  private state: WindowState
  private window: BrowserWindow | null = null
  /** Null until a page has loaded and described itself. */
  private page: Input<'describePage'> | null = null
  private undelivered: Push | null = null

  constructor(
    { home, resources }: Pick<Host, 'home' | 'resources'>,
    readonly log: Log,
  ) {
    this.icon = join(resources, process.platform === 'darwin' ? 'icon.png' : 'icon-small.png')
    this.statePath = join(home, 'window', 'state.json')
    this.unsentPath = join(home, 'window', 'unsent.json')
    this.state = loadWindowState(this.statePath)
    nativeTheme.themeSource = this.state.theme
    nativeTheme.on('updated', () => this.window?.setBackgroundColor(backgroundColour()))
  }

  show(): void {
    if (this.window?.isMinimized()) this.window.restore()
    this.window?.focus()
    this.window ??= this.open()
  }

  showThread(threadId: string): void {
    this.deliver({ type: 'show-thread', threadId })
  }

  isShowing(threadId: string): boolean {
    return this.window?.isFocused() === true && this.page?.threadId === threadId
  }

  push(message: Push): void {
    this.window?.webContents.send(PUSH_CHANNEL, message)
  }

  describePage(page: Input<'describePage'>): undefined {
    showCommands(page.commands, (id) => this.deliver({ type: 'command', id }))
    this.page = page
    if (this.undelivered) this.push(this.undelivered)
    this.undelivered = null
  }

  zoom({ to }: Input<'zoom'>): undefined {
    const now = this.state.zoom
    const steps = { in: ZOOMS.find((step) => step > now), out: ZOOMS.findLast((step) => step < now), actual: 1 }
    this.remember({ zoom: steps[to] ?? now })
    this.window?.webContents.setZoomFactor(this.state.zoom)
  }

  setTheme(theme: WindowState['theme']): void {
    if (theme === this.state.theme) return
    nativeTheme.themeSource = theme
    this.remember({ theme })
  }

  /** Brings the window up, and waits for its page if need be. */
  private deliver(message: Push): void {
    this.show()
    if (this.page) this.push(message)
    else this.undelivered = message
  }

  private open(): BrowserWindow {
    const screens = screen.getAllDisplays().map(({ workArea }) => workArea)
    const window = new BrowserWindow({
      ...placeOnScreen(this.state.bounds, screen.getPrimaryDisplay().workArea, screens),
      title: 'Footnote',
      icon: this.icon,
      minWidth: 900,
      minHeight: 600,
      autoHideMenuBar: true,
      backgroundColor: backgroundColour(),
      webPreferences: {
        preload: join(app.getAppPath(), 'out', 'preload', 'index.cjs'),
        session: pageSession(),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: CHECKS_SPELLING,
        zoomFactor: this.state.zoom,
      },
    })
    void window.loadURL(pageUrl())
    if (this.state.isMaximized) window.maximize()
    this.rememberPlaceOf(window)
    reloadAfterCrashes(window, this.log)
    window.webContents
      .on('context-menu', (_, params) => showTextMenu(window, params))
      .on('zoom-changed', (_, to) => this.zoom({ to }))
      .on('render-process-gone', () => (this.page = null))
    window.on('closed', () => (this.window = this.page = null))
    return window
  }

  private rememberPlaceOf(window: BrowserWindow): void {
    let timer: NodeJS.Timeout | undefined
    const save = (): void => {
      clearTimeout(timer)
      if (!window.isDestroyed()) this.remember({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() })
    }
    const saveSoon = (): void => {
      clearTimeout(timer)
      timer = setTimeout(save, SETTLE_MS)
    }
    window.on('resize', saveSoon).on('move', saveSoon).on('close', save)
  }

  private remember(change: Partial<WindowState>): void {
    this.state = { ...this.state, ...change }
    try {
      saveWindowState(this.statePath, this.state)
    } catch (error) {
      this.log.failure('saving the window', error)
    }
  }
}

/** The page's own, so that nothing flashes before it is drawn. */
function backgroundColour(): string {
  return nativeTheme.shouldUseDarkColors ? '#17181b' : '#ffffff'
}

const MOST_RELOADS = 2
const WITHIN_MS = 60_000

/** Runs live in this process, so a page that crashes only has to be loaded again. If it keeps crashing, the user decides. */
function reloadAfterCrashes(window: BrowserWindow, log: Log): void {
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
