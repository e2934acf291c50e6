import { z } from 'zod'
import { bibliographyEntrySchema, detailsSchema, type BibliographyEntry, type Details } from '@shared/contract/library'
import { json, type Database } from '../database'

const correctionSchema = z.object({ path: z.string(), snapshotId: z.string().nullable(), details: json(detailsSchema) })
export type Correction = z.infer<typeof correctionSchema>

export function listCorrections(db: Database): Correction[] {
  return correctionSchema
    .array()
    .parse(db.prepare('SELECT path, snapshot_id AS snapshotId, details FROM corrections').all())
}

/** Null takes the correction back. */
export function saveCorrection(db: Database, path: string, snapshotId: string | null, details: Details | null): void {
  db.prepare('DELETE FROM corrections WHERE path = ? OR snapshot_id = ?').run(path, snapshotId)
  if (details) db.prepare('INSERT INTO corrections VALUES (?, ?, ?)').run(path, snapshotId, JSON.stringify(details))
}

/** A correction is found by its path or by its snapshot, so when an edit or a move changes one, it has to keep up. */
export function carryCorrection(db: Database, path: string, snapshotId: string): void {
  const statements = [
    'UPDATE corrections SET snapshot_id = @snapshotId WHERE path = @path',
    `UPDATE OR IGNORE corrections SET path = @path
     WHERE snapshot_id = @snapshotId AND path NOT IN (SELECT path FROM folder_files)`,
  ]
  for (const statement of statements) db.prepare(statement).run({ path, snapshotId })
}

export function insertBibliography(db: Database, snapshotId: string, entries: BibliographyEntry[]): void {
  db.prepare('INSERT INTO bibliographies VALUES (?, ?)').run(snapshotId, JSON.stringify(entries))
}

/** From every BibTeX and RIS file of the folder. */
export function bibliographyOfFolder(db: Database, folder: string): BibliographyEntry[] {
  const query = `SELECT entries FROM bibliographies CROSS JOIN folder_files USING (snapshot_id)
                 WHERE +folder = ? ORDER BY name`
  return json(z.array(bibliographyEntrySchema)).array().parse(db.prepare(query).pluck().all(folder)).flat()
}
