import { z } from 'zod'
import type { Database } from './database'

/** What came of reading one file. Only a `read` one has a snapshot. */
export const readingSchema = z.object({
  state: z.enum(['read', 'skipped', 'unreadable']),
  reason: z.string().nullable(),
  snapshotId: z.string().nullable(),
})
export type Reading = z.infer<typeof readingSchema>

export const sourceSchema = readingSchema.extend({ source: z.string(), name: z.string() })
export type Source = z.infer<typeof sourceSchema>

export type Via = 'dropped' | 'folder'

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
export function saveRunSources(db: Database, runId: string, via: Via, sources: Source[]): void {
  const save = db.prepare(
    `INSERT INTO run_sources (run_id, source, name, via, state, reason, snapshot_id)
     VALUES (@runId, @source, @name, @via, @state, @reason, @snapshotId)
     ON CONFLICT DO UPDATE SET state = @state, reason = @reason, snapshot_id = @snapshotId`,
  )
  for (const source of sources) save.run({ ...source, runId, via })
}

/** Those that reached the run in one way, or all of them. */
export function sourcesOfRun(db: Database, runId: string, via: Via | null = null): Source[] {
  const rows = db
    .prepare(
      `SELECT source, name, state, reason, snapshot_id AS snapshotId FROM run_sources
       WHERE run_id = @runId AND (@via IS NULL OR via = @via) ORDER BY name, source`,
    )
    .all({ runId, via })
  return sourceSchema.array().parse(rows)
}

export function snapshotIdsOf(sources: Source[]): string[] {
  return [...new Set(sources.flatMap(({ snapshotId }) => snapshotId ?? []))]
}
