import { dirname } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { z } from 'zod'
import { freeBytes, sizeOf } from '../../platform/files'
import { isWithin } from '../../platform/paths'
import { deleteCopies } from '../copies'
import { isFull, stringsOf, write, type Database } from '../database'
import { releaseReserve, RESERVE_BYTES } from '../reserve'
import { listFolders } from './folders'
import { pruneFileChoices } from './readings'
import { pruneRules } from './path-rules'
import { blobOf } from './snapshots'
import { deleteCorrectionsAndTags } from './tags'

/** Each is a few milliseconds of work, after which the process answers whatever else is waiting. */
const PASSAGES_A_STEP = 100
const PAGES_A_STEP = 100
const RECORDS_A_STEP = 10

const KEYWORD_INDEXES = ['passage_index', 'thread_index', 'cited_index']

/** A corrected or tagged file's last text is needed to tell whether the next one is an edit of it. */
const AWAITING_AN_EDIT = `SELECT own.snapshot_id
                          FROM (SELECT path, snapshot_id FROM corrections UNION SELECT path, snapshot_id FROM tags) own
                          CROSS JOIN folder_files USING (path)
                          WHERE state IN ('waiting', 'unreadable', 'locked')`

const UNUSED = `NOT EXISTS (SELECT 1 FROM run_sources WHERE snapshot_id = snapshots.id)
            AND NOT EXISTS (SELECT 1 FROM run_holds WHERE snapshot_id = snapshots.id)
            AND NOT EXISTS (SELECT 1 FROM note_sources WHERE snapshot_id = snapshots.id)
            AND NOT EXISTS (SELECT 1 FROM folder_files WHERE snapshot_id = snapshots.id)
            AND NOT EXISTS (SELECT 1 FROM unlocked_snapshots WHERE snapshot_id = snapshots.id)
            AND id NOT IN (${AWAITING_AN_EDIT})`

/**
 * Whether a snapshot needs these bytes. One that is being deleted does not: reading the file again stores them again.
 */
export function isBlobUsed(db: Database, blob: string): boolean {
  const query = `SELECT 1 FROM snapshots
                 WHERE blob = ? AND NOT (id IN (SELECT snapshot_id FROM unfinished_snapshots) AND ${UNUSED})`
  return db.prepare(query).get(blob) !== undefined
}

/**
 * Deletes every snapshot that no run, note or folder refers to. It yields each one's blob first, so that the caller can free
 * disk space.
 */
export async function* deleteUnusedSnapshots(db: Database, signal: AbortSignal): AsyncGenerator<string> {
  for (const id of stringsOf(db, `SELECT id FROM snapshots WHERE ${UNUSED}`)) {
    const blob = write(db, () => beginDeleting(db, id))
    if (blob === undefined) continue
    yield blob
    do await setImmediate(undefined, { signal })
    while (write(db, () => deleteSomeOf(db, id)))
  }
}

/**
 * Marks the snapshot unfinished, so that if it is needed again half-way through, its missing passages are stored again.
 */
function beginDeleting(db: Database, id: string): string | undefined {
  const [blob] = stringsOf(db, `SELECT blob FROM snapshots WHERE id = ? AND ${UNUSED}`, id)
  if (blob !== undefined) db.prepare('INSERT OR IGNORE INTO unfinished_snapshots VALUES (?)').run(id)
  return blob
}

/** True while there is more to delete. */
function deleteSomeOf(db: Database, id: string): boolean {
  if (beginDeleting(db, id) === undefined) return false
  const { changes } = db
    .prepare('DELETE FROM passages WHERE id IN (SELECT id FROM passages WHERE snapshot_id = ? LIMIT ?)')
    .run(id, PASSAGES_A_STEP)
  if (changes === PASSAGES_A_STEP) return true
  db.prepare('DELETE FROM snapshots WHERE id = ?').run(id)
  return false
}

/**
 * Deletes a run's checkpoints and calls in small transactions, since each must fit in the write-ahead log on a nearly
 * full disk.
 */
export async function deleteRecordsOfRun(db: Database, runId: string): Promise<void> {
  for (const rows of ['checkpoints WHERE thread_id', 'writes WHERE thread_id', 'calls WHERE run_id']) {
    while (db.prepare(`DELETE FROM ${rows} = ? LIMIT ?`).run(runId, RECORDS_A_STEP).changes === RECORDS_A_STEP)
      await setImmediate()
  }
}

/**
 * On a nearly full disk, frees the reserved space and deletes the database's copies, which an erasure would delete
 * anyway.
 */
export async function makeRoomToErase(db: Database): Promise<void> {
  const folder = dirname(db.name)
  if (freeBytes(folder) > sizeOf(db.name) + RESERVE_BYTES) return
  releaseReserve(folder)
  await deleteCopies(db)
  // The log is then reused long before it has grown to its usual size.
  db.pragma(`wal_autocheckpoint = ${PAGES_A_STEP}`)
  try {
    db.pragma('wal_checkpoint(TRUNCATE)')
  } catch (error) {
    if (!isFull(error)) throw error
  }
}

/** Deletes the rules, choices, origins, corrections and tags that name files which Footnote no longer holds. */
export function deleteUnusedPaths(db: Database): void {
  write(db, () => {
    pruneRules(db)
    pruneFileChoices(db)
    db.prepare(
      `UPDATE snapshots SET origin = '' WHERE origin != ''
       AND origin NOT IN (SELECT path FROM folder_files UNION SELECT source FROM run_sources)`,
    ).run()
    // The correction of a file that has left a folder is kept, in case the file comes back or turns up in another.
    const folders = listFolders(db)
    deleteCorrectionsAndTags(
      db,
      ({ path, snapshotId }) => !folders.some((folder) => isWithin(path, folder.path)) && !blobOf(db, snapshotId),
    )
  })
}

/**
 * Deleted text lives on in three places: a keyword index keeps its words until its segments are merged, the
 * write-ahead log keeps its old pages, and the automatic copy, or one made before a migration, keeps all of it.
 */
export async function eraseTraces(db: Database, signal: AbortSignal): Promise<void> {
  for (const index of KEYWORD_INDEXES) await mergeWhole(db, index, signal)
  await shrink(db, signal)
  db.pragma('wal_checkpoint(TRUNCATE)')
  await deleteCopies(db)
}

/** Gives the free pages back to the disk. */
async function shrink(db: Database, signal: AbortSignal): Promise<void> {
  const countFree = (): number => z.int().parse(db.pragma('freelist_count', { simple: true }))
  for (let before = Infinity; countFree() > 0 && countFree() < before;) {
    before = countFree()
    db.exec(`PRAGMA incremental_vacuum(${PAGES_A_STEP})`)
    await setImmediate(undefined, { signal })
  }
}

async function mergeWhole(db: Database, index: string, signal: AbortSignal): Promise<void> {
  const merge = db.prepare(`INSERT INTO ${index} (${index}, rank) VALUES ('merge', ?)`)
  const changesSoFar = (): number => z.int().parse(db.prepare('SELECT total_changes()').pluck().get())
  // A negative count starts a merge of everything. FTS5 says that it is over by changing fewer than two rows.
  for (let pages = -PAGES_A_STEP; ; pages = PAGES_A_STEP) {
    await setImmediate(undefined, { signal })
    const before = changesSoFar()
    merge.run(BigInt(pages))
    if (changesSoFar() - before < 2) break
  }
}
