import { z } from 'zod'
import { bibliographyEntrySchema, type BibliographyEntry } from '@shared/contract/library'
import { json, type Database } from '../database'

export function insertBibliography(db: Database, snapshotId: string, entries: BibliographyEntry[]): void {
  db.prepare('INSERT INTO bibliographies VALUES (?, ?)').run(snapshotId, JSON.stringify(entries))
}

/** From every BibTeX and RIS file of the folder. */
export function bibliographyOfFolder(db: Database, folder: string): BibliographyEntry[] {
  const query = `SELECT entries FROM bibliographies CROSS JOIN folder_files USING (snapshot_id)
                 WHERE +folder = ? ORDER BY name`
  return json(z.array(bibliographyEntrySchema)).array().parse(db.prepare(query).pluck().all(folder)).flat()
}
