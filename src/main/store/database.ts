import { chmodSync, existsSync, mkdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite from 'better-sqlite3'
import { z } from 'zod'
import { codeOf, messageOf, UserError } from '@shared/errors'
import { moveFile } from '../platform/files'
import { MIGRATIONS, type Migration } from './migrations'

export type Database = Sqlite.Database

/**
 * With `isExclusive` it needs no free space to be read, but no other process can open it. Where the disk has no room
 * for a migration, what comes back is a migrated copy in memory, which cannot be written to.
 */
export function openDatabase(
  path: string,
  migrations: readonly Migration[] = MIGRATIONS,
  isExclusive = false,
): Database {
  let db: Database | undefined
  try {
    if (existsSync(path)) openToInspect(path, migrations.length, isExclusive).close()
    else mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    db = new Sqlite(path)
    reuseStatements(db)
    if (isExclusive) db.pragma('locking_mode = EXCLUSIVE')
    // So that the file can shrink. On a database that has tables, this takes effect at its next VACUUM.
    if (!canShrink(db)) db.pragma('auto_vacuum = INCREMENTAL')
    db.pragma('journal_mode = WAL')
    db.pragma('foreign_keys = ON')
    db.pragma('secure_delete = ON')
    // In KiB. A search of a large library reads more than the default holds.
    db.pragma('cache_size = -64000')
    try {
      migrate(db, migrations)
    } catch (error) {
      if (!isFull(error) || versionOf(db) === 0) throw error
      return migrateInMemory(db, migrations)
    }
    return db
  } catch (error) {
    db?.close()
    throw explainOpening(path, error)
  }
}

/** Takes the write lock first: a transaction that reads and then writes cannot wait for another process. */
export function write<Result>(db: Database, change: () => Result): Result {
  return db.transaction(change).immediate()
}

/** A column that holds JSON. */
export function json<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((text: string): unknown => JSON.parse(text), schema)
}

/** A column that holds 0 or 1. */
export const flag = z.int().transform(Boolean)

/** For a query of one column of text. */
export function stringsOf(db: Database, query: string, ...values: unknown[]): string[] {
  const rows = db
    .prepare(query)
    .pluck()
    .all(...values)
  return z.array(z.string()).parse(rows)
}

/** As a phrase of a full-text query, inside which FTS5 reads no operators. */
export function phraseOf(words: string): string {
  return `"${words.replaceAll('"', '""')}"`
}

/** Preparing a statement costs more than running most of ours. They are a fixed set, since values are always bound. */
function reuseStatements(db: Database): void {
  const prepare = db.prepare.bind(db)
  const prepared = new Map<string, Sqlite.Statement>()
  const reuse = (source: string): Sqlite.Statement => {
    const statement = prepared.get(source) ?? prepare(source)
    prepared.set(source, statement)
    return statement.reader ? statement.pluck(false).raw(false) : statement
  }
  Object.assign(db, { prepare: reuse })
}

/** Refuses one from a newer version. A connection that can write would fold a left-over log into the file when it closes. */
export function openToInspect(path: string, newestKnown: number, isExclusive: boolean): Database {
  const db = new Sqlite(path, { readonly: !isExclusive })
  try {
    if (isExclusive) db.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA query_only = ON')
    if (versionOf(db) <= newestKnown) return db
    throw new UserError(
      `${path} was written by a newer version of Footnote, and has been left untouched. ` +
        'Update Footnote, or set FOOTNOTE_HOME to another folder.',
    )
  } catch (error) {
    db.close()
    throw error
  }
}

export function isCurrent(db: Database): boolean {
  return versionOf(db) === MIGRATIONS.length
}

function canShrink(db: Database): boolean {
  return db.pragma('auto_vacuum', { simple: true }) !== 0
}

/** Differs after any write, by this connection or another. */
export function revisionOf(db: Database): string {
  return stringsOf(db, "SELECT total_changes() || ' ' || data_version FROM pragma_data_version").join()
}

export function versionOf(db: Database): number {
  return z.int().parse(db.pragma('user_version', { simple: true }))
}

/** Writes the copy atomically: a half-written one would be worse than none. */
function backUp(db: Database, path: string): void {
  const partial = `${path}.${process.pid}.partial`
  try {
    db.prepare('VACUUM INTO ?').run(partial)
    chmodSync(partial, 0o600)
    moveFile(partial, path)
  } catch (error) {
    // A migration commits whole or not at all, and without it nothing could be deleted to make room.
    if (!isFull(error)) throw error
  } finally {
    rmSync(partial, { force: true })
  }
}

function migrate(db: Database, migrations: readonly Migration[]): void {
  if (versionOf(db) >= migrations.length) return
  if (versionOf(db) > 0 && !db.memory) backUp(db, `${db.name}.version-${versionOf(db)}.backup`)
  while (versionOf(db) < migrations.length) {
    write(db, () => {
      // Read again under the lock: another process may have just done this.
      const version = versionOf(db)
      const migration = migrations[version]
      if (migration === undefined) return
      if (typeof migration === 'string') db.exec(migration)
      else migration(db)
      db.pragma(`user_version = ${version + 1}`)
    })
  }
  try {
    if (!canShrink(db)) db.exec('VACUUM')
  } catch {
    // If VACUUM lacks disk space or the lock, the file does not shrink but still reuses its free pages.
  }
}

function migrateInMemory(onDisk: Database, migrations: readonly Migration[]): Database {
  // These two bytes of the header ask for a write-ahead log, which memory cannot have.
  const db = new Sqlite(onDisk.serialize().fill(1, 18, 20))
  onDisk.close()
  migrate(db, migrations)
  db.pragma('query_only = ON')
  return db
}

export function explainOpening(path: string, error: unknown): UserError {
  if (error instanceof UserError) return error
  const cause =
    explainStorageFailure(error) ?? `Make its folder writable, or set FOOTNOTE_HOME to another. (${messageOf(error)})`
  return new UserError(`${path} could not be opened. ${cause}`, { cause: error })
}

export const FULL =
  'The disk is full. Free some space, or delete a thread or remove a folder, then try again: everything up to now is saved.'
export const DAMAGED = 'Footnote’s database is damaged, and has been left as it is.'

/** SQLite's or the system's, also where it has been explained already. */
function storageCodeOf(error: unknown): string {
  return codeOf(error instanceof UserError ? error.cause : error) ?? ''
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(storageCodeOf(error))
}

/** SQLite reports a full disk in its own way where it cannot grow the index of its write-ahead log. */
export function isFull(error: unknown): boolean {
  return /^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT)$/.test(storageCodeOf(error))
}

export function isUnwritable(error: unknown): boolean {
  return isFull(error) || /^SQLITE_(IOERR|READONLY|CANTOPEN)/.test(storageCodeOf(error))
}

/** For damage that a check has found, where no query has failed. */
export function damageError(finding: string): Error {
  return Object.assign(new Error(finding), { code: 'SQLITE_CORRUPT' })
}

/** What to tell the user if `error` is a failure of our own storage, or null if it is not. */
export function explainStorageFailure(error: unknown): string | null {
  if (error instanceof UserError) return null
  if (isFull(error)) return FULL
  if (isDamage(error)) return `${DAMAGED} Restore a backup: “footnote doctor” names the latest automatic copy.`
  if (!isUnwritable(error)) return null
  return `The data folder cannot be written (${messageOf(error)}). Check that its disk has space and is writable, or set FOOTNOTE_HOME to another folder.`
}

export function throwExplained(error: unknown): never {
  const message = explainStorageFailure(error)
  throw message === null ? error : new UserError(message, { cause: error })
}
