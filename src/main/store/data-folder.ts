import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describeMoment } from '@shared/contract/data'
import { DamagedError, UserError } from '@shared/errors'
import { moveFile, sizeOf } from '../platform/files'
import type { Host } from '../platform/host'
import { copiesIn, DATABASE, describeCopies, hasHadWork, newSetAsideFolder, refreshAutomaticCopy } from './copies'
import {
  DAMAGED,
  damageError,
  explainOpening,
  FULL,
  isCurrent,
  isDamage,
  isUnwritable,
  openDatabase,
  openToInspect,
  throwExplained,
  versionOf,
  type Database,
} from './database'
import { checkIntegrity } from './integrity'
import { MIGRATIONS } from './migrations'
import { fillReserve, releaseReserve } from './reserve'
import { RunLocks, type RunLock } from './runs/run-locks'

/** A lock that every process with the database open shares, and that a restore takes exclusively. */
export const IN_USE = 'in-use'
/** Where a restore prepares the new data, and the lock that it holds meanwhile. */
export const RESTORING = 'restoring'
/** A record of the database file's state when Footnote last closed it undamaged. */
const CHECKED = 'checked'

export const OPEN_ELSEWHERE =
  'Another Footnote window, command or server has the data folder open. Quit it, then restore again.'

const LOCK_WAIT_MS = 10_000
/** Enough for the index of the write-ahead log. */
const BYTES_TO_OPEN = 128 * 1024

/** The database of the data folder: checked before it is written to, readable on a full disk, and copied now and then. */
export class DataFolder {
  readonly db: Database
  /** No other process had it open when this one came. */
  readonly wasAlone: boolean
  isDamaged = false
  private readonly path: string
  private readonly locks: RunLocks
  private lock: RunLock | null = null
  private copying: Promise<void> | null = null

  constructor(private readonly host: Pick<Host, 'home' | 'now'>) {
    this.path = join(host.home, DATABASE)
    this.locks = new RunLocks(join(host.home, 'locks'))
    try {
      mkdirSync(host.home, { recursive: true, mode: 0o700 })
      this.wasAlone = unlessUnwritable(() => this.locks.isFree(IN_USE)) ?? true
      this.lock = unlessUnwritable(() => this.join())
      if (!existsSync(this.path)) this.create()
      this.db = this.connectOnAnyDisk()
    } catch (error) {
      this.lock?.release()
      if (isDamage(error)) throw this.markDamaged(error)
      throw explainOpening(this.path, error)
    }
    if (existsSync(join(host.home, RESTORING)) && this.locks.isFree(RESTORING))
      rmSync(join(host.home, RESTORING), { recursive: true, force: true })
    if (this.isWritable) fillReserve(host.home)
  }

  get isWritable(): boolean {
    return !this.isDamaged && !this.db.memory
  }

  /** What to tell the user of a damaged database. */
  describeDamage(): string {
    const { automaticCopy } = describeCopies(this.host.home)
    const restore = automaticCopy
      ? `Restore its automatic copy of ${describeMoment(automaticCopy.savedAt)} with: footnote restore "${automaticCopy.file}"\n`
      : 'Restore a backup with: footnote restore FILE\n'
    return `${DAMAGED}\n${restore}Or move ${this.path} away to start afresh. Either way, nothing is deleted.`
  }

  /** Rethrows a failure of the storage as what the user should be told. After damage, nothing more is written. */
  explain(error: unknown): never {
    if (isDamage(error) || (this.isDamaged && isUnwritable(error))) throw this.markDamaged(error)
    if (this.db.memory && isUnwritable(error)) throw new UserError(FULL, { cause: error })
    return throwExplained(error)
  }

  /** Throws unless it can be written to. */
  requireWritable(): void {
    if (this.isDamaged) throw new DamagedError(this.describeDamage())
    if (this.db.memory) throw new UserError('The disk is too full to upgrade the database. Free a few megabytes first.')
  }

  requireAlone(): void {
    this.lock?.release()
    const isAlone = this.locks.isFree(IN_USE)
    this.lock = this.join()
    if (!isAlone) throw new UserError(OPEN_ELSEWHERE)
  }

  /** Does nothing unless one is due. A failure is left for whatever next needs the disk to report. */
  keepCopy(): Promise<void> {
    if (!this.isWritable || !this.db.open) return Promise.resolve()
    return (this.copying ??= refreshAutomaticCopy(this.db)
      .catch((error: unknown) => {
        if (isDamage(error)) this.markDamaged(error)
      })
      .finally(() => (this.copying = null)))
  }

  async close(): Promise<void> {
    await this.copying
    await this.keepCopy()
    if (!this.db.open) return
    this.db.close()
    if (!this.isDamaged && existsSync(this.checkedPath)) this.markChecked()
    this.lock?.release()
  }

  private join(): RunLock {
    const lock = this.locks.share(IN_USE, LOCK_WAIT_MS)
    if (lock) return lock
    throw new UserError('A backup is being restored in this data folder. Try again when that has finished.')
  }

  /** Creates the database atomically, so that an empty file can only mean damage. */
  private create(): void {
    const lock = this.locks.acquire('creating', LOCK_WAIT_MS)
    if (!lock) throw new UserError('Another Footnote is still setting up the data folder. Try again.')
    try {
      if (existsSync(this.path)) return
      this.setAsideLeftovers()
      const fresh = `${this.path}.new`
      for (const suffix of ['-wal', '-shm']) rmSync(fresh + suffix, { force: true })
      writeFileSync(fresh, '', { mode: 0o600 })
      openDatabase(fresh).close()
      moveFile(fresh, this.path)
    } finally {
      lock.release()
    }
  }

  /** The log and the copies of a database that was moved away. The new one would overwrite them. */
  private setAsideLeftovers(): void {
    const { home } = this.host
    const leftovers = [...copiesIn(home), `${DATABASE}-wal`].filter((name) => sizeOf(join(home, name)) > 0)
    if (leftovers.length === 0) return
    const folder = newSetAsideFolder(home, this.host.now())
    for (const name of leftovers) moveFile(join(home, name), join(folder, name))
  }

  private connectOnAnyDisk(): Database {
    const shared = unlessUnwritable(() => this.connect(false))
    if (shared) return shared
    releaseReserve(this.host.home, BYTES_TO_OPEN)
    // With the database to itself, a process needs no file beside it.
    return unlessUnwritable(() => this.connect(false)) ?? this.connect(true)
  }

  private connect(isExclusive: boolean): Database {
    const { home } = this.host
    if (!this.isTrusted()) {
      rmSync(this.checkedPath, { force: true })
      // Before it is opened, since SQLite deletes the log of an empty file.
      if (sizeOf(this.path) === 0 && hasHadWork(home)) throw damageError('The file is empty.')
      const reader = openToInspect(this.path, MIGRATIONS.length, isExclusive)
      try {
        if (versionOf(reader) === 0 && hasHadWork(home)) throw damageError('The database is empty.')
        checkIntegrity(reader)
      } catch (error) {
        // What can still be read may be worth exporting.
        this.isDamaged = isDamage(error)
        if (this.isDamaged && isCurrent(reader)) return reader
        reader.close()
        throw error
      }
      reader.close()
      this.markChecked()
    }
    return openDatabase(this.path, MIGRATIONS, isExclusive)
  }

  /**
   * An integrity check reads the whole file, so it is skipped if only Footnote has written to it since the last one.
   */
  private isTrusted(): boolean {
    if (!existsSync(this.checkedPath)) return false
    return !this.wasAlone || readFileSync(this.checkedPath, 'utf8') === this.fingerprint()
  }

  private markChecked(): void {
    try {
      writeFileSync(this.checkedPath, this.fingerprint())
    } catch {
      // Then it is checked again.
    }
  }

  private markDamaged(cause: unknown): DamagedError {
    this.isDamaged = true
    // It is not set yet where opening has failed.
    const db = this.db as Database | undefined
    if (db?.open) db.pragma('query_only = ON')
    rmSync(this.checkedPath, { force: true })
    return new DamagedError(this.describeDamage(), { cause })
  }

  private fingerprint(): string {
    const { ino, size, mtimeNs, ctimeNs } = statSync(this.path, { bigint: true })
    return [ino, size, mtimeNs, ctimeNs].join(' ')
  }

  private get checkedPath(): string {
    return join(this.host.home, 'locks', CHECKED)
  }
}

function unlessUnwritable<Result>(attempt: () => Result): Result | null {
  try {
    return attempt()
  } catch (error) {
    if (isUnwritable(error)) return null
    throw error
  }
}
