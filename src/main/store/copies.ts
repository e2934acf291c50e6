// The copies of the database that Footnote makes unasked, and the earlier work that it has set aside.
import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import type { StoredData } from '@shared/contract/data'
import { freeBytes, moveFile, sizeOf } from '../platform/files'
import type { Database } from './database'
import { checkIntegrityInSteps } from './integrity'
import { RESERVE_BYTES } from './reserve'

export const DATABASE = 'footnote.db'
export const SNAPSHOTS = 'snapshots'
const AUTOMATIC_COPY = 'footnote.db.automatic.backup'
const SET_ASIDE = 'set-aside'

const IS_COPY = /^footnote\.db\.(automatic|version-\d+)\.backup/
const HOUR_MS = 3_600_000
/**
 * A database up to this size is quick enough to copy every time. Each further multiple adds an hour between copies, up
 * to a day.
 */
const SMALL_BYTES = 10e6
const BYTES_AN_HOUR = 50e6

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : []
}

/** The automatic copy and those made before a migration, whole or still being written. */
export function copiesIn(folder: string): string[] {
  return namesIn(folder).filter((name) => IS_COPY.test(name))
}

/** By what lies beside the database: a copy of it, or a folder of saved copies, which is named by two hex digits. */
export function hasHadWork(home: string): boolean {
  return copiesIn(home).length > 0 || namesIn(join(home, SNAPSHOTS)).some((name) => name.length === 2)
}

export function holdsWork(db: Database): boolean {
  const query = `SELECT 1 FROM threads UNION ALL SELECT 1 FROM folders UNION ALL SELECT 1 FROM settings
                 UNION ALL SELECT 1 FROM mcp_servers UNION ALL SELECT 1 FROM projects UNION ALL SELECT 1 FROM notes`
  return db.prepare(query).get() !== undefined
}

/** Copies the database as it is at one moment into a new file that only the user can read, and opens that. */
export async function copyDatabase(db: Database, path: string): Promise<Database> {
  writeFileSync(path, '', { mode: 0o600 })
  let left = Infinity
  await db.backup(path, {
    progress({ remainingPages }) {
      // Another process's write makes it start again, which could go on for ever unless the rest is taken at once.
      const hasRestarted = remainingPages >= left
      left = remainingPages
      return hasRestarted ? 2 ** 31 - 1 : 500
    },
  })
  const copy = new Sqlite(path, { fileMustExist: true })
  try {
    copy.pragma('journal_mode = DELETE')
    await checkIntegrityInSteps(copy)
    return copy
  } catch (error) {
    copy.close()
    throw error
  }
}

/** Only a copy that has passed its check replaces the last one. */
export async function refreshAutomaticCopy(db: Database): Promise<void> {
  const folder = dirname(db.name)
  const path = join(folder, AUTOMATIC_COPY)
  // The file's date is then that of the last change.
  db.pragma('wal_checkpoint(PASSIVE)')
  const { size, mtimeMs: changedAt } = statSync(db.name)
  const copiedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity
  const waitMs = Math.min(24, Math.max(0, size - SMALL_BYTES) / BYTES_AN_HOUR) * HOUR_MS
  const age = Date.now() - copiedAt
  // A copy that seems to be from the future says only that the clock was set back.
  const isRecent = age > -HOUR_MS && (changedAt < copiedAt || age < waitMs)
  if (isRecent || !holdsWork(db) || freeBytes(folder) < 2 * size + RESERVE_BYTES) return

  for (const name of copiesIn(folder).filter((other) => other.includes('.partial'))) {
    const writtenAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (Date.now() - writtenAt > HOUR_MS) rmSync(join(folder, name), { force: true })
  }
  // An erasure that ends meanwhile deletes this file, so it cannot bring the erased text back.
  const partial = `${path}.${randomUUID()}.partial`
  try {
    const copy = await copyDatabase(db, partial)
    copy.close()
    moveFile(partial, path)
  } finally {
    rmSync(partial, { force: true })
  }
}

/** Rejects, and keeps them, if the database is damaged: they may be all that is left of it. */
export async function deleteCopies(db: Database): Promise<void> {
  const folder = dirname(db.name)
  if (copiesIn(folder).length === 0) return
  await checkIntegrityInSteps(db)
  for (const name of copiesIn(folder)) rmSync(join(folder, name), { force: true })
}

/** A new folder for work that is being replaced. Nothing in it is ever changed or deleted by Footnote. */
export function newSetAsideFolder(home: string, now: Date): string {
  const stem = join(home, SET_ASIDE, now.toISOString().slice(0, 19).replaceAll(':', '-'))
  let folder = stem
  for (let count = 2; existsSync(folder); count++) folder = `${stem}-${count}`
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  return folder
}

/** Newest first. */
export function setAsideFolders(home: string): string[] {
  const root = join(home, SET_ASIDE)
  const entries = existsSync(root) ? readdirSync(root, { withFileTypes: true }) : []
  return entries
    .flatMap((entry) => (entry.isDirectory() ? join(root, entry.name) : []))
    .toSorted()
    .toReversed()
}

export function describeCopies(home: string): Pick<StoredData, 'automaticCopy' | 'setAside'> {
  const copyAt = (file: string): StoredData['automaticCopy'] =>
    sizeOf(file) > 0 ? { file, savedAt: statSync(file).mtime.toISOString() } : null
  return {
    automaticCopy: copyAt(join(home, AUTOMATIC_COPY)),
    setAside: setAsideFolders(home).map((folder) => ({
      folder,
      copy: copyAt(join(folder, DATABASE)) ?? copyAt(join(folder, AUTOMATIC_COPY)),
    })),
  }
}
