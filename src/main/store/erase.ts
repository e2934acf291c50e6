import { readdir, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { z } from 'zod'
import { isWithin } from '../is-within'
import { type Database, stringsOf, write } from './database'
import { listCorrections, saveCorrection } from './details'
import { listFolders } from './folders'
import { pruneRules } from './path-rules'
import { blobOf } from './snapshots'

/** Each is a few milliseconds of work, after which the process answers whatever else is waiting. */
const PASSAGES_A_STEP = 100
const INDEX_PAGES_A_STEP = 100

const KEYWORD_INDEXES = ['passage_index', 'thread_index']

const UNUSED = `NOT EXISTS (SELECT 1 FROM run_sources WHERE snapshot_id = snapshots.id)
            AND NOT EXISTS (SELECT 1 FROM run_holds WHERE snapshot_id = snapshots.id)
            AND NOT EXISTS (SELECT 1 FROM folder_files WHERE snapshot_id = snapshots.id)
            AND NOT EXISTS (SELECT 1 FROM unlocked_snapshots WHERE snapshot_id = snapshots.id)`

/** Deletes every snapshot that no run and no folder holds, and yields the blob of each. */
export async function* deleteUnusedSnapshots(db: Database, signal: AbortSignal): AsyncGenerator<string> {
  const unused = stringsOf(db, `SELECT id FROM snapshots WHERE ${UNUSED}`)
  for (const id of unused) {
    let step: Step = 'unfinished'
    while (step === 'unfinished') {
      await setImmediate(undefined, { signal })
      step = write(db, () => deleteSomeOf(db, id))
    }
    if (step !== 'wanted') yield step.blob
  }
}

type Step = 'unfinished' | 'wanted' | { blob: string }

/** If the snapshot is wanted again half-way, whoever takes it finds it unfinished and stores the rest anew. */
function deleteSomeOf(db: Database, id: string): Step {
  const blob = db.prepare(`SELECT blob FROM snapshots WHERE id = ? AND ${UNUSED}`).pluck().get(id)
  if (blob === undefined) return 'wanted'
  db.prepare('INSERT OR IGNORE INTO unfinished_snapshots VALUES (?)').run(id)
  const { changes } = db
    .prepare('DELETE FROM passages WHERE id IN (SELECT id FROM passages WHERE snapshot_id = ? LIMIT ?)')
    .run(id, PASSAGES_A_STEP)
  if (changes === PASSAGES_A_STEP) return 'unfinished'
  db.prepare('DELETE FROM snapshots WHERE id = ?').run(id)
  return { blob: z.string().parse(blob) }
}

/** Paths that only described something which has now gone. */
export function deleteUnusedPaths(db: Database): void {
  write(db, () => {
    pruneRules(db)
    db.prepare(
      `UPDATE snapshots SET origin = '' WHERE origin != ''
       AND origin NOT IN (SELECT path FROM folder_files UNION SELECT source FROM run_sources)`,
    ).run()
    // A correction waits under its file's old path for the file to turn up elsewhere.
    const folders = listFolders(db)
    for (const { path, snapshotId } of listCorrections(db)) {
      const isOrphan = !folders.some((folder) => isWithin(path, folder.path)) && !blobOf(db, snapshotId ?? '')
      if (isOrphan) saveCorrection(db, path, null, null)
    }
  })
}

/**
 * Deleted text lives on in three places: a keyword index keeps its words until its segments are merged, the
 * write-ahead log keeps its old pages, and a copy made before a migration keeps all of it.
 */
export async function eraseTraces(db: Database, signal: AbortSignal): Promise<void> {
  for (const index of KEYWORD_INDEXES) await mergeWhole(db, index, signal)
  db.pragma('wal_checkpoint(TRUNCATE)')

  const folder = dirname(db.name)
  const backups = (await readdir(folder)).filter((name) => name.startsWith(`${basename(db.name)}.version-`))
  await Promise.all(backups.map((name) => rm(join(folder, name), { force: true })))
}

async function mergeWhole(db: Database, index: string, signal: AbortSignal): Promise<void> {
  const merge = db.prepare(`INSERT INTO ${index} (${index}, rank) VALUES ('merge', ?)`)
  const changesSoFar = (): number => z.int().parse(db.prepare('SELECT total_changes()').pluck().get())
  // A negative count starts a merge of everything. FTS5 says that it is over by changing fewer than two rows.
  for (let pages = -INDEX_PAGES_A_STEP; ; pages = INDEX_PAGES_A_STEP) {
    await setImmediate(undefined, { signal })
    const before = changesSoFar()
    merge.run(BigInt(pages))
    if (changesSoFar() - before < 2) break
  }
}
