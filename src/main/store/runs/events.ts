import { z } from 'zod'
import { runEventSchema, storedMessageSchema, type RunEvent, type StoredMessage } from '@shared/runs/events'
import { json, type Database } from '../database'

export interface KeyedEvent {
  /** An event whose key the run already has is dropped, since a resumed node runs again. Null never repeats. */
  key: string | null
  event: RunEvent
}

const rowSchema = storedMessageSchema.extend({ event: json(runEventSchema) })

/** Returns null for a repeat. */
export function insertEvent(db: Database, runId: string, { key, event }: KeyedEvent, at: string): StoredMessage | null {
  const checked = runEventSchema.parse(event)
  const seq = db
    .prepare(
      `INSERT INTO events (run_id, seq, key, at, event)
       VALUES (@runId, (SELECT coalesce(max(seq), 0) + 1 FROM events WHERE run_id = @runId), @key, @at, @event)
       ON CONFLICT (run_id, key) DO NOTHING
       RETURNING seq`,
    )
    .pluck()
    .get({ runId, key, at, event: JSON.stringify(checked) })
  return seq === undefined ? null : { seq: z.int().parse(seq), at, event: checked }
}

export function eventsAfter(db: Database, runId: string, seq: number): StoredMessage[] {
  const rows = db.prepare('SELECT seq, at, event FROM events WHERE run_id = ? AND seq > ? ORDER BY seq').all(runId, seq)
  return rowSchema.array().parse(rows)
}

/** All but the steps and the usage. */
export function outlineEvents(db: Database, runId: string): StoredMessage[] {
  const rows = db
    .prepare(
      `SELECT seq, at, event FROM events INDEXED BY outline_events
       WHERE run_id = ? AND event ->> 'type' NOT IN ('step', 'usage') ORDER BY seq`,
    )
    .all(runId)
  return rowSchema.array().parse(rows)
}

/** What the user chose on the latest brief that they approved in the thread. */
export function sharesDocuments(db: Database, threadId: string): boolean {
  const choice = db
    .prepare(
      `SELECT event ->> '$.reply.shareDocuments' FROM runs CROSS JOIN events INDEXED BY outline_events ON run_id = id
       WHERE thread_id = ? AND graph = 'research' AND event ->> 'type' NOT IN ('step', 'usage')
         AND event ->> '$.reply.kind' = 'approve'
       ORDER BY position DESC, seq DESC LIMIT 1`,
    )
    .pluck()
    .get(threadId)
  return choice === 1
}

/** A step's detail holds a researcher's notes, which may quote a source that the report never cites. */
export function eraseStepDetails(db: Database, runId: string): void {
  db.prepare(
    `UPDATE events SET event = json_set(event, '$.step.detail', NULL)
     WHERE run_id = ? AND event ->> '$.step.state' = 'done'`,
  ).run(runId)
}

/** The summary of a thread's earlier turns may retell a source. Without it, the next turn writes a new one. */
export function eraseSummaries(db: Database, threadId: string): void {
  db.prepare(
    `UPDATE events SET event = json_set(event, '$.turn.memory', json_object('turns', 0, 'summary', ''))
     WHERE run_id IN (SELECT id FROM runs WHERE thread_id = ?) AND event ->> '$.turn.memory.turns' > 0`,
  ).run(threadId)
}

/** Leaves these rows of a run's table with only their file's name, and `reason` for having no more. */
export function eraseTableRows(db: Database, runId: string, rows: number[], reason: string): void {
  if (rows.length === 0) return
  // One statement, since the event holds every row.
  db.prepare(
    `UPDATE events SET event = json_set(event, '$.layout.rows', json((
       SELECT json_group_array(json(iif(
         row.key IN (SELECT value FROM json_each(@rows)),
         json_set(row.value, '$.document', NULL, '$.unread', json(@unread)),
         row.value)) ORDER BY row.key)
       FROM json_each(event, '$.layout.rows') row)))
     WHERE run_id = @runId AND events.key GLOB 'table-laid *'`,
  ).run({ runId, rows: JSON.stringify(rows), unread: JSON.stringify({ state: 'skipped', reason }) })
}
