// A backup is a copy of the database with one more table, which holds the saved copies of the sources. The SHA-256 of
// all that follows it, in hex: SQLite ignores what comes after its last page.
import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import { z } from 'zod'
import { digestOfFile } from '../platform/files'
import { copyDatabase } from './copies'
import type { Database } from './database'
import { listBlobs } from './library/snapshots'
import { listWholeTargets, trimTarget } from './mcp-servers'

/** In the header of a backup, as against a bare database: "Foot". */
export const BACKUP_ID = 0x466f6f74

const PART_BYTES = 4 * 2 ** 20

/** `fileOf` gives the path of a saved copy, or null where it is lost. */
export async function writeBackup(
  db: Database,
  path: string,
  fileOf: (blob: string) => Promise<string | null>,
): Promise<{ threads: number; missingCopies: number }> {
  const backup = await copyDatabase(db, path)
  let [threads, missingCopies] = [0, 0]
  try {
    backup.exec(`PRAGMA application_id = ${BACKUP_ID}; PRAGMA secure_delete = ON; BEGIN;
                 CREATE TABLE backup_parts (blob TEXT NOT NULL, bytes BLOB NOT NULL) STRICT;
                 CREATE INDEX backup_parts_by_blob ON backup_parts (blob)`)
    // These are still in the database only if the disk has been too full to move them to the keys.
    removeLogins(backup)
    for (const server of listWholeTargets(backup)) trimTarget(backup, server)
    for (const blob of listBlobs(backup)) {
      const file = await fileOf(blob)
      if (file === null || !(await addBlob(backup, blob, file))) missingCopies += 1
    }
    threads = countThreads(backup)
    backup.exec('COMMIT')
  } finally {
    backup.close()
  }
  await appendFile(path, await digestOfFile(path), { flush: true })
  return { threads, missingCopies }
}

export function countThreads(db: Database): number {
  return z.int().parse(db.prepare('SELECT count(*) FROM threads WHERE NOT is_trashed').pluck().get())
}

/** The name and password in a server's address are as secret as a key. */
function removeLogins(backup: Database): void {
  backup.function('without_logins', (value) => String(value).replace(/("(?:\w+:\/\/)?)[^"/\s]*:[^"/\s]*@/g, '$1'))
  backup.exec('UPDATE settings SET value = without_logins(value)')
}

/** False if the file has gone, or is no longer the bytes that it is named after. */
async function addBlob(backup: Database, blob: string, file: string): Promise<boolean> {
  const insert = backup.prepare('INSERT INTO backup_parts (blob, bytes) VALUES (?, ?)')
  const hash = createHash('sha256')
  try {
    for await (const bytes of createReadStream(file, { highWaterMark: PART_BYTES }) as AsyncIterable<Buffer>) {
      hash.update(bytes)
      insert.run(blob, bytes)
    }
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error
  }
  if (hash.digest('hex') === blob) return true
  backup.prepare('DELETE FROM backup_parts WHERE blob = ?').run(blob)
  return false
}
