import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { codeOf } from '@shared/errors'

export interface RunLock {
  release(): void
}

/**
 * One owner for each run, across processes. A lock is an exclusive transaction on an empty SQLite file, which the
 * system ends when its process dies. So it needs no heartbeat, no clock, and no process id that could be reused.
 */
export class RunLocks {
  constructor(private readonly folder: string) {}

  /** Null if the run still has an owner after `waitMs`. */
  acquire(runId: string, waitMs: number): RunLock | null {
    return this.take(runId, waitMs, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  }

  /** A lock that any number may hold at once, and that keeps anyone from acquiring it. */
  share(name: string, waitMs: number): RunLock | null {
    return this.take(name, waitMs, 'BEGIN; SELECT count(*) FROM sqlite_schema')
  }

  isFree(name: string): boolean {
    const lock = this.acquire(name, 0)
    lock?.release()
    return lock !== null
  }

  /** Asks the run's owner, in whichever process, to stop. An empty file needs no room in the database or on the disk. */
  requestStop(runId: string): void {
    writeFileSync(this.stopRequestOf(runId), '')
  }

  isStopRequested(runId: string): boolean {
    return existsSync(this.stopRequestOf(runId))
  }

  withdrawStop(runId: string): void {
    rmSync(this.stopRequestOf(runId), { force: true })
  }

  /** Only for a run that can never have an owner again: two processes could lock two files of one name. */
  discard(runId: string): void {
    const path = join(this.folder, runId)
    if (existsSync(path)) rmSync(path)
  }

  private stopRequestOf(runId: string): string {
    return join(this.folder, `${runId}.stop`)
  }

  private take(name: string, waitMs: number, statements: string): RunLock | null {
    mkdirSync(this.folder, { recursive: true })
    const db = new Sqlite(join(this.folder, name), { timeout: waitMs })
    try {
      db.exec(statements)
      return { release: () => void db.close() }
    } catch (error) {
      db.close()
      if (codeOf(error) === 'SQLITE_BUSY') return null
      throw error
    }
  }
}
