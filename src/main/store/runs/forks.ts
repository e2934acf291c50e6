import { z } from 'zod'
import { runEventSchema } from '@shared/runs/events'
import { json, type Database } from '../database'
import type { KeyedEvent } from './events'

const markSchema = z.object({ checkpointId: z.string(), events: z.int(), calls: z.int(), sources: z.int() })
export type Mark = z.infer<typeof markSchema>

export function markCheckpoint(db: Database, runId: string, checkpointId: string): void {
  db.prepare(
    `INSERT OR IGNORE INTO checkpoint_marks (run_id, checkpoint_id, events, calls, sources)
     SELECT id, ?, (SELECT coalesce(max(seq), 0) FROM events WHERE run_id = runs.id),
            (SELECT count(*) FROM calls WHERE run_id = runs.id),
            (SELECT count(*) FROM run_sources WHERE run_id = runs.id)
     FROM runs WHERE id = ?`,
  ).run(checkpointId, runId)
}

export function marksOf(db: Database, runId: string): Mark[] {
  const query = 'SELECT checkpoint_id AS checkpointId, events, calls, sources FROM checkpoint_marks WHERE run_id = ?'
  return markSchema.array().parse(db.prepare(query).all(runId))
}

/** A fork copies neither the original's costs nor its stop and start events. */
const IS_INHERITED = "event ->> 'type' NOT IN ('usage', 'status')"

export function eventsUpTo(db: Database, runId: string, { events }: Mark): KeyedEvent[] {
  const rows = db
    .prepare(`SELECT key, event FROM events WHERE run_id = ? AND seq <= ? AND ${IS_INHERITED} ORDER BY seq`)
    .all(runId, events)
  return z.array(z.object({ key: z.string().nullable(), event: json(runEventSchema) })).parse(rows)
}

/** Gives the run `to` the checkpoints, calls and sources that `from` had at the mark. */
export function copyRunUpTo(db: Database, from: string, to: string, mark: Mark): void {
  const copied = 'checkpoint_id IN (SELECT checkpoint_id FROM checkpoints WHERE thread_id = @to)'
  // The writes of the last checkpoint are what came after it, so they stay behind.
  const statements = [
    `INSERT INTO checkpoints
     SELECT @to, checkpoint_ns, checkpoint_id, parent_checkpoint_id, type, checkpoint, metadata
     FROM checkpoints WHERE thread_id = @from
       AND rowid <= (SELECT rowid FROM checkpoints WHERE thread_id = @from AND checkpoint_id = @checkpointId)
     ORDER BY rowid`,
    `INSERT INTO writes
     SELECT @to, checkpoint_ns, checkpoint_id, task_id, idx, channel, type, value
     FROM writes WHERE thread_id = @from AND ${copied} AND checkpoint_id != @checkpointId`,
    `INSERT INTO calls
     SELECT @to, branch, request_hash, occurrence, kind, started_at, milliseconds, request, result
     FROM calls WHERE run_id = @from ORDER BY rowid LIMIT @calls`,
    `INSERT INTO run_sources
     SELECT @to, source, name, via, state, reason, snapshot_id, details
     FROM run_sources WHERE run_id = @from ORDER BY rowid LIMIT @sources`,
    `INSERT INTO checkpoint_marks
     SELECT @to, checkpoint_id,
            (SELECT count(*) FROM events WHERE run_id = @from AND seq <= mark.events AND ${IS_INHERITED}), calls, sources
     FROM checkpoint_marks mark WHERE run_id = @from AND ${copied}`,
  ]
  for (const statement of statements) db.prepare(statement).run({ ...mark, from, to })
}
