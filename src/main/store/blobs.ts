import { randomUUID, subtle } from 'node:crypto'
import { constants, existsSync, mkdirSync } from 'node:fs'
import { chmod, copyFile, mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { codeOf } from '@shared/errors'
import { digestOfFile } from '../file-digest'
import { moveFile } from '../move-file'
import { type Database, write } from './database'
import { isBlobUsed } from './snapshots'

/** Holds the copies that no snapshot has yet, each named after the process that is working on it. */
const INCOMING = 'incoming'

export interface Copy {
  blob: string
  path: string
}

/**
 * The original bytes of snapshots, named by their SHA-256. Files, since a large row would block the process. One comes
 * and goes only under the database's write lock, so no process removes what another is about to use.
 */
export class Blobs {
  constructor(
    private readonly db: Database,
    private readonly folder: string,
  ) {}

  /** Lends `use` a copy of its own. The copy is what is hashed, in case the original is being written. */
  async withCopy<Result>(
    content: Uint8Array<ArrayBuffer> | { path: string | Buffer },
    use: (copy: Copy) => Promise<Result>,
  ): Promise<Result> {
    const path = await this.newIncomingPath()
    try {
      if (content instanceof Uint8Array) {
        await writeFile(path, content, { mode: 0o600 })
        return await use({ path, blob: Buffer.from(await subtle.digest('SHA-256', content)).toString('hex') })
      }
      await copyFile(content.path, path, constants.COPYFILE_FICLONE)
      await chmod(path, 0o600)
      return await use({ path, blob: await digestOfFile(path) })
    } finally {
      await rm(path, { force: true })
    }
  }

  /** For the transaction that finds or makes the copy's snapshot. */
  keep({ blob, path }: Copy): void {
    if (existsSync(this.pathOf(blob))) return
    mkdirSync(dirname(this.pathOf(blob)), { recursive: true, mode: 0o700 })
    moveFile(path, this.pathOf(blob))
  }

  pathOf(blob: string): string {
    return join(this.folder, blob.slice(0, 2), blob)
  }

  /** Null where it is missing. */
  async sizeOf(blob: string): Promise<number | null> {
    return (await stat(this.pathOf(blob)).catch(() => null))?.size ?? null
  }

  async removeIfUnused(blob: string): Promise<void> {
    if (isBlobUsed(this.db, blob)) return
    // Only moved under the lock, since deleting a large file takes a while.
    const aside = await this.newIncomingPath()
    write(this.db, () => {
      if (!isBlobUsed(this.db, blob) && existsSync(this.pathOf(blob))) moveFile(this.pathOf(blob), aside)
    })
    await rm(aside, { force: true })
  }

  /** Removes the copies that a process was working on when it died. */
  async removeAbandoned(): Promise<void> {
    for (const name of await namesIn(join(this.folder, INCOMING))) {
      if (!isRunning(Number.parseInt(name, 10))) await rm(join(this.folder, INCOMING, name), { force: true })
    }
  }

  /** Looks at every blob, for any that a crash has left without a snapshot. */
  async removeStrays(signal: AbortSignal): Promise<void> {
    for (const prefix of (await namesIn(this.folder)).filter((name) => name !== INCOMING)) {
      for (const blob of await namesIn(join(this.folder, prefix))) {
        signal.throwIfAborted()
        await this.removeIfUnused(blob)
      }
    }
  }

  private async newIncomingPath(): Promise<string> {
    await mkdir(join(this.folder, INCOMING), { recursive: true, mode: 0o700 })
    return join(this.folder, INCOMING, `${process.pid}-${randomUUID()}`)
  }
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => [])
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}
