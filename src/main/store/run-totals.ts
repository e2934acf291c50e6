import { type RunTotals, runTotalsSchema } from '@shared/run-outline'
import { type Database, json } from './database'

const storedSchema = json(runTotalsSchema)

export function saveRunTotals(db: Database, runId: string, totals: RunTotals): void {
  db.prepare('INSERT OR REPLACE INTO run_totals VALUES (?, ?)').run(runId, JSON.stringify(totals))
}

export function findRunTotals(db: Database, runId: string): RunTotals | null {
  const stored = db.prepare('SELECT totals FROM run_totals WHERE run_id = ?').pluck().get(runId)
  return stored === undefined ? null : storedSchema.parse(stored)
}
