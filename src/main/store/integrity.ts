import { setImmediate } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import { codeOf, messageOf } from '@shared/errors'
import { damageError, stringsOf, type Database } from './database'

/** Reads every page and index, and throws if any is damaged. */
export function checkIntegrity(db: Database, table?: string): void {
  let finding: unknown
  try {
    finding = db.pragma(`integrity_check(${table ? `'${table.replaceAll("'", "''")}'` : 1})`, { simple: true })
  } catch (error) {
    // Such as a keyword index that cannot be opened.
    if (codeOf(error) !== 'SQLITE_ERROR') throw error
    finding = messageOf(error)
  }
  if (finding !== 'ok') throw damageError(String(finding))
}

/** The same a table at a time, between which the process answers whatever else is waiting. */
export async function checkIntegrityInSteps(db: Database): Promise<void> {
  // A connection in use may have cached a keyword index as it was before another process wrote to it.
  const isShared = !db.memory && db.pragma('locking_mode', { simple: true }) === 'normal'
  const reader = isShared ? new Sqlite(db.name, { readonly: true }) : db
  try {
    for (const table of [
      'sqlite_schema',
      ...stringsOf(reader, "SELECT name FROM sqlite_schema WHERE type = 'table'"),
    ]) {
      await setImmediate()
      checkIntegrity(reader, table)
    }
  } finally {
    if (isShared) reader.close()
  }
}
