import { z } from 'zod'
import { runEventSchema, type RunEvent } from '@shared/runs/events'
import { json, type Database } from './database'

/** Notes a model call that is about to be made, with the event that stands for it if its outcome is never learnt. */
export function openAttempt(db: Database, runId: string, ifLost: RunEvent): number {
  const { lastInsertRowid } = db
    .prepare('INSERT INTO open_attempts (run_id, event) VALUES (?, ?)')
    .run(runId, JSON.stringify(ifLost))
  return Number(lastInsertRowid)
}

export function closeAttempt(db: Database, id: number): void {
  db.prepare('DELETE FROM open_attempts WHERE id = ?').run(id)
}

export function lostAttempts(db: Database, runId: string): { id: number; event: RunEvent }[] {
  const rows = db.prepare('SELECT id, event FROM open_attempts WHERE run_id = ? ORDER BY id').all(runId)
  return z.array(z.object({ id: z.int(), event: json(runEventSchema) })).parse(rows)
}
