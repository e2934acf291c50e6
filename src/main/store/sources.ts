import { z } from 'zod'
import type { Database } from './database'

/** What came of reading one file. Only a `read` one has a snapshot. */
export const readingSchema = z.object({
  state: z.enum(['read', 'skipped', 'unreadable']),
  reason: z.string().nullable(),
  snapshotId: z.string().nullable(),
})
export type Reading = z.infer<typeof readingSchema>

export const sourceSchema = readingSchema.extend({
  /** A path or an address. */
  source: z.string(),
  name: z.string(),
  /** How it reached the run. A `link` is the user's; a `snippet` is what a search engine said of a source. */
  via: z.enum(['dropped', 'folder', 'link', 'web', 'snippet']),
})
export type Source = z.infer<typeof sourceSchema>

const SOURCE = 'SELECT source, name, via, state, reason, snapshot_id AS snapshotId FROM run_sources'

export function findKnownFile(db: Database, path: string, fingerprint: string): Reading | undefined {
  const query = 'SELECT state, reason, snapshot_id AS snapshotId FROM known_files WHERE path = ? AND fingerprint = ?'
  return readingSchema.optional().parse(db.prepare(query).get(path, fingerprint))
}

export function saveKnownFile(db: Database, path: string, fingerprint: string, reading: Reading): void {
  db.prepare(
    `INSERT OR REPLACE INTO known_files (path, fingerprint, state, reason, snapshot_id)
     VALUES (@path, @fingerprint, @state, @reason, @snapshotId)`,
  ).run({ ...reading, path, fingerprint })
}

/** A source that the run has already is replaced: the later reading is the fresher. */
export function saveRunSources(db: Database, runId: string, sources: Source[]): void {
  const save = db.prepare(
    `INSERT INTO run_sources (run_id, source, name, via, state, reason, snapshot_id)
     VALUES (@runId, @source, @name, @via, @state, @reason, @snapshotId)
     ON CONFLICT DO UPDATE SET via = iif(via = 'dropped', via, @via), state = @state, reason = @reason, snapshot_id = @snapshotId`,
  )
  for (const source of sources) save.run({ ...source, runId })
}

export function sourcesOfRun(db: Database, runId: string): Source[] {
  return sourceSchema.array().parse(db.prepare(`${SOURCE} WHERE run_id = ? ORDER BY name, source`).all(runId))
}

export function findRunSource(db: Database, runId: string, source: string): Source | undefined {
  return sourceSchema.optional().parse(db.prepare(`${SOURCE} WHERE run_id = ? AND source = ?`).get(runId, source))
}

export function snapshotIdsOf(sources: Source[]): string[] {
  return [...new Set(sources.flatMap(({ snapshotId }) => snapshotId ?? []))]
}
