import { getLoadablePath } from 'sqlite-vec'
import { z } from 'zod'
import { type Database, write } from './database'
import { type Place, placeSchema } from './passages'

const similarSchema = placeSchema.extend({ similarity: z.number() })
export type Similar = z.infer<typeof similarSchema>

/** A passage's vector under `@model`, for each place that `places` selects. */
const similaritiesOf = (places: string): string => `
  SELECT p.snapshot_id AS snapshotId, p.start,
         coalesce(1 - vec_distance_cosine(vec_int8(v.vector), vec_int8(@vector)), 0) AS similarity
  FROM (${places}) s
  CROSS JOIN passages p ON p.snapshot_id = s.snapshot_id AND p.start = s.start
  CROSS JOIN passage_vectors v ON v.passage_id = p.id
  ORDER BY similarity DESC, p.snapshot_id, p.start`

/** Throws where sqlite-vec has no build for this platform. Only comparing vectors needs it. */
export function loadVectorFunctions(db: Database): void {
  // SQLite cannot open a library inside the packaged app's archive.
  db.loadExtension(getLoadablePath().replace(/\bapp\.asar(?=[\\/])/, 'app.asar.unpacked'))
}

/** In the order given. */
export function snapshotsToEmbed(db: Database, model: string, snapshotIds: string[]): string[] {
  const ids = db.prepare(
    `SELECT value FROM json_each(@ids)
     WHERE NOT EXISTS (SELECT 1 FROM embedded_snapshots WHERE snapshot_id = value AND model = @model)
     ORDER BY key`,
  )
  return z.array(z.string()).parse(ids.pluck().all({ model, ids: JSON.stringify(snapshotIds) }))
}

/** The first passages that lack a vector. A reference list needs none. */
export function placesToEmbed(db: Database, model: string, snapshotIds: string[], limit: number): Place[] {
  const places = db.prepare(
    `SELECT p.snapshot_id AS snapshotId, p.start
     FROM json_each(@ids) CROSS JOIN passages p ON p.snapshot_id = value
     WHERE NOT EXISTS (SELECT 1 FROM passage_signs s
                       WHERE s.snapshot_id = p.snapshot_id AND s.start = p.start AND s.model = @model)
       AND p.kind != 'references'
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
      const row = { snapshotId, start, model, vector: bytesOf(vector), signs: signsOf(vector) }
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

/** The `limit` passages whose signs agree most with the vector's, the most similar first. */
export function nearestPassages(
  db: Database,
  model: string,
  vector: Float32Array,
  scope: string[],
  limit: number,
): Similar[] {
  const nearest = `SELECT snapshot_id, start FROM json_each(@scope) CROSS JOIN passage_signs ON snapshot_id = value
                   WHERE model = @model ORDER BY vec_distance_hamming(vec_bit(signs), vec_bit(@signs)) LIMIT @limit`
  const query = {
    model,
    vector: bytesOf(vector),
    signs: signsOf(vector),
    scope: JSON.stringify([...new Set(scope)]),
    limit,
  }
  return similarSchema.array().parse(db.prepare(similaritiesOf(nearest)).all(query))
}

/** For those of the places that have a vector, the most similar first. */
export function similaritiesTo(db: Database, model: string, vector: Float32Array, places: Place[]): Similar[] {
  const given = `SELECT snapshot_id, start FROM json_each(@places)
                 CROSS JOIN passage_signs ON snapshot_id = value ->> 0 AND start = value ->> 1 WHERE model = @model`
  const pairs = JSON.stringify(places.map(({ snapshotId, start }) => [snapshotId, start]))
  return similarSchema
    .array()
    .parse(db.prepare(similaritiesOf(given)).all({ model, vector: bytesOf(vector), places: pairs }))
}

/** A cosine ignores length, so each vector is stretched to fill a byte. */
function bytesOf(vector: Float32Array): Buffer {
  const scale = 127 / (Math.max(...vector.map(Math.abs)) || 1)
  return Buffer.from(Int8Array.from(vector, (value) => Math.round(value * scale)).buffer)
}

function signsOf(vector: Float32Array): Buffer {
  const signs = Buffer.alloc(Math.ceil(vector.length / 8))
  for (const [index, value] of vector.entries()) {
    if (value > 0) signs[index >> 3] = (signs[index >> 3] ?? 0) | (1 << (index & 7))
  }
  return signs
}
