import { z } from 'zod'
import { type Snapshot, snapshotSchema } from '@shared/snapshot'
import { type Database, json } from './database'

const headSchema = z.object({
  title: z.string().nullable(),
  authors: json(z.array(z.string())),
  published: z.string().nullable(),
  doi: z.string().nullable(),
  warning: z.string().nullable(),
})
export type SnapshotHead = z.infer<typeof headSchema>

export interface NewSnapshot extends Snapshot, SnapshotHead {
  blob: string
  extractorVersion: number
  origin: string
}

const rowSchema = snapshotSchema.extend({
  pages: json(snapshotSchema.shape.pages),
  blocks: json(snapshotSchema.shape.blocks),
})

/** Returns false if it was there already. */
export function insertSnapshot(db: Database, snapshot: NewSnapshot): boolean {
  const { changes } = db
    .prepare(
      `INSERT INTO snapshots (id, blob, extractor_version, origin, saved_at, format,
                              title, authors, published, doi, warning, pages, blocks, text)
       VALUES (@id, @blob, @extractorVersion, @origin, @savedAt, @format,
               @title, @authors, @published, @doi, @warning, @pages, @blocks, @text)
       ON CONFLICT DO NOTHING`,
    )
    .run({
      ...snapshot,
      authors: JSON.stringify(snapshot.authors),
      pages: JSON.stringify(snapshot.pages),
      blocks: JSON.stringify(snapshot.blocks),
    })
  return changes > 0
}

export function findSnapshot(db: Database, id: string): Snapshot | undefined {
  const query = 'SELECT id, format, title, text, pages, blocks, saved_at AS savedAt FROM snapshots WHERE id = ?'
  return rowSchema.optional().parse(db.prepare(query).get(id))
}

export function findSnapshotHead(db: Database, id: string): SnapshotHead | undefined {
  return headSchema
    .optional()
    .parse(db.prepare('SELECT title, authors, published, doi, warning FROM snapshots WHERE id = ?').get(id))
}

export function openingOf(db: Database, id: string, characters: number): string {
  return z
    .string()
    .parse(db.prepare('SELECT substr(text, 1, ?) FROM snapshots WHERE id = ?').pluck().get(characters, id))
}

/** Deletes those of `ids` that no run and no folder's index holds, and returns their blobs. */
export function deleteUnusedSnapshots(db: Database, ids: string[]): string[] {
  const blobs = db
    .prepare(
      `DELETE FROM snapshots
       WHERE id IN (SELECT value FROM json_each(?))
         AND NOT EXISTS (SELECT 1 FROM run_sources WHERE snapshot_id = snapshots.id)
         AND NOT EXISTS (SELECT 1 FROM known_files WHERE snapshot_id = snapshots.id)
       RETURNING blob`,
    )
    .pluck()
    .all(JSON.stringify(ids))
  return z.array(z.string()).parse(blobs)
}

export function isBlobUsed(db: Database, blob: string): boolean {
  return db.prepare('SELECT 1 FROM snapshots WHERE blob = ?').get(blob) !== undefined
}
