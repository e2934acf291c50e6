import { z } from 'zod'
import { type Database, write } from './database'

/** How long the text of an unlocked file is kept after the file has left the library's folders. */
const DAYS_KEPT = 30

export function markUnlocked(
  db: Database,
  snapshotId: string,
  { folder, path }: { folder: string; path: string },
): void {
  db.prepare(
    `INSERT OR REPLACE INTO unlocked_snapshots (snapshot_id, folder, path)
     SELECT snapshot_id, folder, path FROM folder_files WHERE folder = ? AND path = ? AND snapshot_id = ?`,
  ).run(folder, path, snapshotId)
}

export function isUnlocked(db: Database, snapshotId: string): boolean {
  return db.prepare('SELECT 1 FROM unlocked_snapshots WHERE snapshot_id = ?').get(snapshotId) !== undefined
}

/** Notes which unlocked files are missing, and gives up on those that have been so for too long. */
export function expireUnlocked(db: Database, now: Date): void {
  if (db.prepare('SELECT 1 FROM unlocked_snapshots').get() === undefined) return
  const isListed = 'snapshot_id IN (SELECT snapshot_id FROM folder_files)'
  write(db, () => {
    db.prepare(`UPDATE unlocked_snapshots SET missed_at = iif(${isListed}, NULL, coalesce(missed_at, ?))`).run(
      now.toISOString(),
    )
    db.prepare('DELETE FROM unlocked_snapshots WHERE missed_at < ?').run(
      new Date(now.getTime() - DAYS_KEPT * 86_400_000).toISOString(),
    )
  })
}

/** For those that were last seen at such a path, or have such bytes. */
export function releaseUnlocked(db: Database, isMeant: (path: string, blob: string) => boolean): void {
  const query = 'SELECT snapshot_id, path, blob FROM unlocked_snapshots JOIN snapshots ON id = snapshot_id'
  const rows = z.array(z.tuple([z.string(), z.string(), z.string()])).parse(db.prepare(query).raw().all())
  const ids = rows.flatMap(([id, path, blob]) => (isMeant(path, blob) ? id : []))
  const release = 'DELETE FROM unlocked_snapshots WHERE snapshot_id IN (SELECT value FROM json_each(?))'
  db.prepare(release).run(JSON.stringify(ids))
}
