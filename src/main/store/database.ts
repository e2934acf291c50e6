import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite from 'better-sqlite3'
import { z } from 'zod'
import { messageOf, UserError } from '@shared/errors'
import { moveFile } from '../move-file'
import { explainStorageFailure } from './failures'
import { MIGRATIONS } from './migrations'

export type Database = Sqlite.Database

export function openDatabase(path: string, migrations: readonly string[] = MIGRATIONS): Database {
  let db: Database | undefined
  try {
    if (existsSync(path)) inspectReadOnly(path, migrations.length)
    else mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    db = new Sqlite(path)
    reuseStatements(db)
    db.pragma('journal_mode = WAL')
    db.pragma('foreign_keys = ON')
    db.pragma('secure_delete = ON')
    // In KiB. A search of a large library reads more than the default holds.
    db.pragma('cache_size = -64000')
    migrate(db, migrations)
    return db
  } catch (error) {
    db?.close()
    throw error instanceof UserError ? error : new UserError(explain(path, error), { cause: error })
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

/** A connection that can write would fold a left-over write-ahead log into the file when it closes. */
function inspectReadOnly(path: string, newestKnown: number): void {
  const db = new Sqlite(path, { readonly: true })
  try {
    if (versionOf(db) > newestKnown) {
      throw new UserError(
        `${path} was written by a newer version of Footnote, and has been left untouched. ` +
          'Update Footnote, or set FOOTNOTE_HOME to another folder.',
      )
    }
  } finally {
    db.close()
  }
}

function versionOf(db: Database): number {
  return z.int().parse(db.pragma('user_version', { simple: true }))
}

/** Whole or absent: a half-written copy would be worse than none. */
function backUp(db: Database, path: string): void {
  const partial = `${path}.${process.pid}.partial`
  try {
    db.prepare('VACUUM INTO ?').run(partial)
    moveFile(partial, path)
  } finally {
    rmSync(partial, { force: true })
  }
}

function migrate(db: Database, migrations: readonly string[]): void {
  const isNew = versionOf(db) === 0
  while (versionOf(db) < migrations.length) {
    if (!isNew) backUp(db, `${db.name}.version-${versionOf(db)}.backup`)
    write(db, () => {
      // Read again under the lock: another process may have just done this.
      const version = versionOf(db)
      const migration = migrations[version]
      if (migration === undefined) return
      db.exec(migration)
      db.pragma(`user_version = ${version + 1}`)
    })
  }
}

function explain(path: string, error: unknown): string {
  const cause =
    explainStorageFailure(error) ?? `Make its folder writable, or set FOOTNOTE_HOME to another. (${messageOf(error)})`
  return `${path} could not be opened. ${cause}`
}
