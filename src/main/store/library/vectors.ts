import { createRequire as requireFrom } from 'node:module'
import type * as SqliteVec from 'sqlite-vec'
import { z } from 'zod'
import { json, stringsOf, write, type Database } from '../database'
import { IS_EVIDENCE, placeSchema, type Place } from './passages'

const similarSchema = placeSchema.extend({ similarity: z.number() })
export type Similar = z.infer<typeof similarSchema>

const signsSchema = z.object({
  snapshotId: z.string(),
  starts: json(z.array(z.int())),
  /** Those of each passage in turn. */
  signs: z.instanceof(Uint8Array).transform((bytes) => new Int32Array(new Uint8Array(bytes).buffer)),
})
export type Signs = z.infer<typeof signsSchema>

/** Throws where sqlite-vec has no build for this platform. Only comparing vectors needs it. */
export function loadVectorFunctions(db: Database): void {
  const { getLoadablePath }: typeof SqliteVec = requireFrom(import.meta.url)('sqlite-vec')
  // SQLite cannot open a library inside the packaged app's archive.
  db.loadExtension(getLoadablePath().replace(/\bapp\.asar(?=[\\/])/, 'app.asar.unpacked'))
}

/** In the order given. */
export function snapshotsToEmbed(db: Database, model: string, snapshotIds: string[]): string[] {
  const query = `SELECT value FROM json_each(@ids)
     WHERE NOT EXISTS (SELECT 1 FROM embedded_snapshots WHERE snapshot_id = value AND model = @model)
     ORDER BY key`
  return stringsOf(db, query, { model, ids: JSON.stringify(snapshotIds) })
}

/** The first passages that lack a vector. A reference list needs none. */
export function placesToEmbed(db: Database, model: string, snapshotIds: string[], limit: number): Place[] {
  const places = db.prepare(
    `SELECT p.snapshot_id AS snapshotId, p.start
     FROM json_each(@ids) CROSS JOIN passages p ON p.snapshot_id = value
     WHERE NOT EXISTS (SELECT 1 FROM passage_signs s
                       WHERE s.snapshot_id = p.snapshot_id AND s.start = p.start AND s.model = @model)
       AND ${IS_EVIDENCE}
     LIMIT @limit`,
  )
  return placeSchema.array().parse(places.all({ model, ids: JSON.stringify(snapshotIds), limit }))
}

/** A passage that has been deleted meanwhile gets none. */
export function storeVectors(db: Database, model: string, vectors: (Place & { vector: Float32Array })[]): void {
  const place = 'FROM passages WHERE snapshot_id = @snapshotId AND start = @start'
  const statements = [
    `INSERT OR REPLACE INTO passage_vectors SELECT id, @vector ${place}`,
    `INSERT OR REPLACE INTO passage_signs SELECT snapshot_id, start, @model, @signs ${place}`,
    'DELETE FROM embedded_snapshots WHERE snapshot_id = @snapshotId AND model != @model',
  ].map((sql) => db.prepare(sql))
  write(db, () => {
    for (const { snapshotId, start, vector } of vectors) {
      const row = { snapshotId, start, model, vector: bytesOf(vector), signs: Buffer.from(signsOf(vector).buffer) }
      for (const statement of statements) statement.run(row)
    }
  })
}

export function markEmbedded(db: Database, model: string, snapshotId: string): void {
  db.prepare('INSERT OR REPLACE INTO embedded_snapshots SELECT id, ? FROM snapshots WHERE id = ?').run(
    model,
    snapshotId,
  )
}

/** For those of the snapshots that have any. */
export function signsOfSnapshots(db: Database, model: string, snapshotIds: string[]): Signs[] {
  const rows = db.prepare(
    `SELECT snapshot_id AS snapshotId, json_group_array(start) AS starts, unhex(group_concat(hex(signs), '')) AS signs
     FROM passage_signs WHERE snapshot_id IN (SELECT value FROM json_each(?)) AND model = ? GROUP BY snapshot_id`,
  )
  return signsSchema.array().parse(rows.all(JSON.stringify(snapshotIds), model))
}

/** For those of the places that have a vector, the most similar first. */
export function similaritiesTo(db: Database, model: string, vector: Float32Array, places: Place[]): Similar[] {
  const rows = db.prepare(
    `SELECT p.snapshot_id AS snapshotId, p.start,
            coalesce(1 - vec_distance_cosine(vec_int8(v.vector), vec_int8(@vector)), 0) AS similarity
     FROM json_each(@places) place
     CROSS JOIN passage_signs s ON s.snapshot_id = place.value ->> 0 AND s.start = place.value ->> 1
     CROSS JOIN passages p ON p.snapshot_id = s.snapshot_id AND p.start = s.start
     CROSS JOIN passage_vectors v ON v.passage_id = p.id
     WHERE s.model = @model
     ORDER BY similarity DESC, p.snapshot_id, p.start`,
  )
  const pairs = JSON.stringify(places.map(({ snapshotId, start }) => [snapshotId, start]))
  return similarSchema.array().parse(rows.all({ model, vector: bytesOf(vector), places: pairs }))
}

/**
 * Quantises to one byte a dimension. Cosine similarity ignores length, so each vector is scaled to use the whole range.
 */
function bytesOf(vector: Float32Array): Buffer {
  const scale = 127 / (Math.max(...vector.map(Math.abs)) || 1)
  return Buffer.from(Int8Array.from(vector, (value) => Math.round(value * scale)).buffer)
}

export function signsOf(vector: Float32Array): Int32Array {
  const signs = new Int32Array(Math.ceil(vector.length / 32))
  for (const [index, value] of vector.entries()) {
    if (value > 0) signs[index >> 5] = (signs[index >> 5] ?? 0) | (1 << (index & 31))
  }
  return signs
}
