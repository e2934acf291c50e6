import { constants, existsSync, mkdirSync, rmdirSync } from 'node:fs'
import { appendFile, chmod, copyFile, link, mkdir, open, rm, stat, truncate } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { z } from 'zod'
import type { Restored } from '@shared/contract/data'
import { UserError } from '@shared/errors'
import { describeFileProblem, digestOfFile, moveFile, sizeOf } from '../platform/files'
import type { Host } from '../platform/host'
import { BACKUP_ID, countThreads } from './backup'
import { copiesIn, DATABASE, hasHadWork, holdsWork, newSetAsideFolder, setAsideFolders, SNAPSHOTS } from './copies'
import { IN_USE, OPEN_ELSEWHERE, RESTORING } from './data-folder'
import { damageError, isDamage, isFull, openDatabase, stringsOf, versionOf, type Database } from './database'
import { checkIntegrity, checkIntegrityInSteps } from './integrity'
import { blobPathIn } from './library/blobs'
import { listBlobs } from './library/snapshots'
import { MIGRATIONS } from './migrations'
import { RunLocks } from './runs/run-locks'
import { loadSettings, storeSettings } from './settings'

const HEADER = { bytes: 100, opening: 'SQLite format 3\0', version: 60, applicationId: 68 }
const DIGEST_BYTES = 64
/** Long enough to outlast another process's look at whether it is alone. */
const LOCK_WAIT_MS = 1000

type Home = Pick<Host, 'home' | 'now'>

/** Runs `swap` at a moment when the caller has the database closed. */
export type WhileClosed = (swap: () => void) => Promise<void> | void

/**
 * Replaces the work in the data folder with that in `file`: a backup, or any database of Footnote's. Null starts afresh.
 * The new data is checked and made whole beside the old, which is then set aside, and never deleted.
 */
export async function restore(
  host: Home,
  file: string | null,
  whileClosed: WhileClosed = (swap) => swap(),
): Promise<Restored> {
  const staging = join(host.home, RESTORING)
  let lock
  try {
    mkdirSync(host.home, { recursive: true, mode: 0o700 })
    lock = new RunLocks(join(host.home, 'locks')).acquire(RESTORING, LOCK_WAIT_MS)
    if (!lock) throw new UserError('Another restore is under way. Let it finish.')
    await rm(staging, { recursive: true, force: true })
    await mkdir(join(staging, SNAPSHOTS), { recursive: true, mode: 0o700 })
    const counts = file === null ? { threads: 0, missingCopies: 0 } : await stage(host.home, file, staging)
    let setAside: string | null = null
    await whileClosed(() => void (setAside = swapIn(host, staging)))
    return { ...counts, setAside }
  } catch (error) {
    throw new UserError(`${explain(error, file)} Nothing has been changed.`, { cause: error })
  } finally {
    if (lock) await rm(staging, { recursive: true, force: true })
    lock?.release()
  }
}

function explain(error: unknown, file: string | null): string {
  if (isFull(error)) return 'The disk has no room for the restored work beside the present. Free some space.'
  if (isDamage(error)) return `${file} is damaged or cut short. Copy it again, or choose another backup.`
  if (error instanceof UserError) return error.message
  return `${file ?? 'The data folder'} could not be restored. ${describeFileProblem(error)}`
}

async function stage(home: string, file: string, staging: string): Promise<Omit<Restored, 'setAside'>> {
  const path = join(staging, DATABASE)
  await copyWhole(file, path, join(home, DATABASE))
  const unchecked = new Sqlite(path)
  try {
    refuseIfNewer(file, versionOf(unchecked))
    await checkIntegrityInSteps(unchecked)
    if (!hasOurTables(unchecked)) throw notABackup(file)
    await unpack(unchecked, join(staging, SNAPSHOTS))
  } finally {
    unchecked.close()
  }

  const db = openDatabase(path)
  try {
    // A bare database has its saved copies beside it, or wherever they were left.
    const places = [dirname(file), home, ...setAsideFolders(home)].map((folder) => join(folder, SNAPSHOTS))
    let missingCopies = 0
    for (const blob of blobsOf(db)) if (!(await gather(blob, places, join(staging, SNAPSHOTS)))) missingCopies += 1
    db.exec('DELETE FROM own_blobs; INSERT INTO own_blobs SELECT DISTINCT blob FROM snapshots')
    return { threads: countThreads(db), missingCopies }
  } finally {
    db.close()
  }
}

async function copyWhole(file: string, to: string, inUse: string): Promise<void> {
  const [given, present] = [await stat(file), await stat(inUse).catch(() => null)]
  // Closing a second handle on it would also drop this process's locks.
  if (given.ino === present?.ino && given.dev === present.dev)
    throw new UserError(`${file} is the database that is in use. Choose a backup.`)
  if (!given.isFile()) throw notABackup(file)
  const header = await bytesAt(file, 0, HEADER.bytes)
  if (header.toString('latin1', 0, HEADER.opening.length) !== HEADER.opening) throw notABackup(file)
  refuseIfNewer(file, header.readInt32BE(HEADER.version))

  await copyFile(file, to, constants.COPYFILE_FICLONE)
  await chmod(to, 0o600)
  if (header.readInt32BE(HEADER.applicationId) === BACKUP_ID) {
    const end = sizeOf(to) - DIGEST_BYTES
    const digest = (await bytesAt(to, end, DIGEST_BYTES)).toString()
    await truncate(to, end)
    if (digest !== (await digestOfFile(to))) throw damageError('Its checksum differs.')
  } else if (sizeOf(`${file}-wal`) > 0) await copyFile(`${file}-wal`, `${to}-wal`)
}

async function bytesAt(path: string, position: number, length: number): Promise<Buffer> {
  const file = await open(path)
  try {
    return (await file.read(Buffer.alloc(length), 0, length, position)).buffer
  } finally {
    await file.close()
  }
}

function refuseIfNewer(file: string, version: number): void {
  if (version > MIGRATIONS.length)
    throw new UserError(`${file} was written by a newer version of Footnote. Update Footnote, and restore it then.`)
}

function notABackup(file: string): UserError {
  return new UserError(`${file} is not a backup of Footnote’s. Choose a file that “footnote backup” or Settings made.`)
}

/** All that a database of its version has. */
function hasOurTables(db: Database): boolean {
  const namesOf = (one: Database): Set<string> => new Set(stringsOf(one, 'SELECT name FROM sqlite_schema'))
  const model = openDatabase(':memory:', MIGRATIONS.slice(0, versionOf(db)))
  const expected = namesOf(model)
  model.close()
  return versionOf(db) > 0 && expected.isSubsetOf(namesOf(db))
}

/** Each becomes the name of a file, so it must be nothing but a digest. */
function blobsOf(db: Database): string[] {
  const blobs = listBlobs(db)
  if (blobs.every((blob) => /^[0-9a-f]{64}$/.test(blob))) return blobs
  throw damageError('A saved copy has a name that is no digest.')
}

/** Turns a backup into a bare database, with its saved copies in `folder`. */
async function unpack(db: Database, folder: string): Promise<void> {
  if (db.pragma('application_id', { simple: true }) !== BACKUP_ID) return
  const parts = db.prepare('SELECT bytes FROM backup_parts WHERE blob = ? ORDER BY rowid').pluck()
  for (const blob of blobsOf(db)) {
    const path = blobPathIn(folder, blob)
    for (const bytes of parts.iterate(blob)) {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 })
      await appendFile(path, z.instanceof(Uint8Array).parse(bytes), { mode: 0o600, flush: true })
    }
  }
  db.exec('DROP TABLE backup_parts; PRAGMA application_id = 0; PRAGMA auto_vacuum = INCREMENTAL; VACUUM')
}

/** False if none of the places has it. */
async function gather(blob: string, places: string[], folder: string): Promise<boolean> {
  const path = blobPathIn(folder, blob)
  if (existsSync(path)) return true
  const found = places.map((place) => blobPathIn(place, blob)).find((other) => existsSync(other))
  if (found === undefined) return false
  await mkdir(dirname(path), { recursive: true, mode: 0o700 })
  // A saved copy never changes, so one file can serve both.
  await link(found, path).catch(() => copyFile(found, path))
  return true
}

/** Returns where the present work has gone, or null if there was none. */
function swapIn({ home, now }: Home, staging: string): string | null {
  const lock = new RunLocks(join(home, 'locks')).acquire(IN_USE, LOCK_WAIT_MS)
  if (!lock) throw new UserError(OPEN_ELSEWHERE)
  const done: [from: string, to: string][] = []
  let aside: string | undefined
  try {
    const present = inspect(join(home, DATABASE))
    if (present.isLocalOnly) {
      const db = openDatabase(join(staging, DATABASE))
      storeSettings(db, { localOnly: true })
      db.close()
    }
    const hasWork = present.hasWork || hasHadWork(home)
    aside = hasWork ? newSetAsideFolder(home, now()) : undefined
    const move = (from: string, to: string): void => {
      if (!existsSync(from)) return
      moveFile(from, to)
      done.push([from, to])
    }
    // The database leaves first and arrives last, so a crash between cannot pair it with another's saved copies.
    const old = aside ?? join(staging, 'unused')
    mkdirSync(old, { recursive: true })
    for (const suffix of ['', '-wal', '-shm'])
      move(join(home, DATABASE + suffix), join(old, (present.isDamaged ? 'damaged.db' : DATABASE) + suffix))
    for (const name of [...copiesIn(home), SNAPSHOTS]) move(join(home, name), join(old, name))
    for (const name of [SNAPSHOTS, DATABASE]) move(join(staging, name), join(home, name))
    return aside ?? null
  } catch (error) {
    for (const [from, to] of done.toReversed()) moveFile(to, from)
    if (aside) rmdirSync(aside)
    throw error
  } finally {
    lock.release()
  }
}

function inspect(path: string): { hasWork: boolean; isDamaged: boolean; isLocalOnly: boolean } {
  const found = { hasWork: existsSync(path), isDamaged: false, isLocalOnly: false }
  if (sizeOf(path) === 0) return { ...found, isDamaged: found.hasWork }
  const db = new Sqlite(path, { readonly: true })
  try {
    found.isLocalOnly = loadSettings(db).localOnly === true
    checkIntegrity(db)
    found.hasWork = holdsWork(db)
  } catch (error) {
    // Whatever cannot be read is kept.
    found.isDamaged = isDamage(error)
  } finally {
    db.close()
  }
  return found
}
