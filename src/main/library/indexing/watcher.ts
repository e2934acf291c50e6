import { realpath } from 'node:fs/promises'
import { basename, normalize } from 'node:path'
import type { FSWatcher } from 'chokidar'
import { reasonToIgnore } from '../files/file-problems'

/** A save or a copy is a burst of events, and is scanned at most this often. */
const SETTLE_MS = 500
/** For what sends no events: a network drive, a drive that comes back, or more directories than the system watches. */
const LOOK_AGAIN_MS = { seldom: 10 * 60_000, soon: 15_000 }

/** Says that something in a folder may have changed. What did is for a scan to find out. */
export class FolderWatcher {
  private watcher: Promise<FSWatcher> | null = null
  private hasFailed = false
  private settling: NodeJS.Timeout | undefined
  private polling: NodeJS.Timeout | undefined

  constructor(
    private readonly watched: { path: string; depth?: number; dataFolder: string },
    private readonly onChange: () => void,
  ) {}

  /** To be called after each scan. A folder that could not be scanned is watched anew, since it may have been replaced. */
  afterScan(hasSucceeded: boolean): void {
    if (hasSucceeded) this.watcher ??= this.open()
    else void this.close()
    this.lookAgain(hasSucceeded && !this.hasFailed ? 'seldom' : 'soon')
  }

  async close(): Promise<void> {
    const { watcher } = this
    this.watcher = null
    clearTimeout(this.polling)
    await (await watcher)?.close()
    clearTimeout(this.settling)
    this.settling = undefined
  }

  private async open(): Promise<FSWatcher> {
    const { watch } = await import('chokidar')
    // Links within the folder are not followed, but the folder may itself be one.
    const real = (path: string): Promise<string> => realpath(path).catch(() => path)
    const [root, dataFolder] = [await real(this.watched.path), await real(this.watched.dataFolder)]
    const ignored = (path: string): boolean =>
      normalize(path) !== root && (normalize(path) === dataFolder || reasonToIgnore(basename(path)) !== null)
    const options = { ignoreInitial: true, followSymlinks: false, ignorePermissionErrors: true, persistent: false }
    const notice = (): void => {
      this.settling ??= setTimeout(() => {
        this.settling = undefined
        this.onChange()
      }, SETTLE_MS).unref()
    }
    this.hasFailed = false
    // Something may have changed between the scan and `ready`.
    return watch(root, { ...options, ignored, depth: this.watched.depth })
      .on('ready', notice)
      .on('all', notice)
      .on('error', () => {
        this.hasFailed = true
        notice()
      })
  }

  private lookAgain(when: keyof typeof LOOK_AGAIN_MS): void {
    clearTimeout(this.polling)
    this.polling = setTimeout(this.onChange, LOOK_AGAIN_MS[when]).unref()
  }
}
