import { z } from 'zod'
import type { HiddenPart } from '@shared/document/snapshot'
import { json, type Database } from '../database'

const namesSchema = json(z.array(z.string()))

export function insertHiddenParts(db: Database, snapshotId: string, parts: HiddenPart[], isPartial: boolean): void {
  db.prepare('INSERT INTO hidden_parts VALUES (?, ?, ?)').run(snapshotId, JSON.stringify(parts), Number(isPartial))
}

/** A snapshot's warning, unless that only names a little hidden text. */
export function warningIfPartial(db: Database, snapshotId: string): string | null {
  const query = `SELECT warning FROM snapshots LEFT JOIN hidden_parts ON snapshot_id = id
                 WHERE id = ? AND coalesce(is_partial, 1)`
  return z.string().nullish().parse(db.prepare(query).pluck().get(snapshotId)) ?? null
}

/** The names of the hidden parts that the user has included, of the file at `path` or else of one with its bytes. */
export function includedParts(db: Database, path: string, blob: string): string[] {
  const query = 'SELECT names FROM included_parts WHERE path = @path OR blob = @blob ORDER BY path != @path'
  return namesSchema.optional().parse(db.prepare(query).pluck().get({ path, blob })) ?? []
}

/** The same for every file, by path, as one string each. */
export function inclusionsByPath(db: Database): Map<string, string> {
  const rows = db.prepare('SELECT path, names FROM included_parts').raw().all()
  return new Map(z.array(z.tuple([z.string(), z.string()])).parse(rows))
}

/** For the file and its exact copies. */
export function saveIncludedParts(db: Database, path: string, blob: string, names: string[]): void {
  db.prepare('DELETE FROM included_parts WHERE path = ? OR blob = ?').run(path, blob)
  if (names.length > 0) carryIncludedParts(db, path, blob, names)
}

/** Records the choice under the file's present path and digest, after an edit or a move has changed one of them. */
export function carryIncludedParts(db: Database, path: string, blob: string, names: string[]): void {
  db.prepare('INSERT OR REPLACE INTO included_parts VALUES (?, ?, ?)').run(path, blob, JSON.stringify(names.toSorted()))
}

/** A choice names one of the user's files and its sheets, so it goes once Footnote holds that file no more. */
export function pruneIncludedParts(db: Database): void {
  db.prepare(
    `DELETE FROM included_parts WHERE path NOT IN (
       SELECT path FROM folder_files WHERE state != 'forgotten'
       UNION SELECT source FROM run_sources WHERE snapshot_id NOT NULL)`,
  ).run()
}
