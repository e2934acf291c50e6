import { z } from 'zod'
import { usageSchema } from '@shared/runs/events'
import { json, stringsOf, type Database } from '../database'

/** Holds no global counter, so parallel branches find their own calls in whatever order they ran. */
export interface CallKey {
  runId: string
  branch: string
  requestHash: string
  /** How many times this branch had made the same request before. */
  occurrence: number
}

export interface CallRecord extends CallKey {
  kind: string
  startedAt: string
  milliseconds: number
  request: unknown
  result: unknown
}

export function findCall(db: Database, key: CallKey): { result: unknown } | undefined {
  const row = db
    .prepare(
      `SELECT result FROM calls
       WHERE run_id = @runId AND branch = @branch AND request_hash = @requestHash AND occurrence = @occurrence`,
    )
    .get(key)
  return z
    .object({ result: json(z.unknown()) })
    .optional()
    .parse(row)
}

export function insertCall(db: Database, call: CallRecord): void {
  db.prepare(
    `INSERT INTO calls (run_id, branch, request_hash, occurrence, kind, started_at, milliseconds, request, result)
     VALUES (@runId, @branch, @requestHash, @occurrence, @kind, @startedAt, @milliseconds, @request, @result)`,
  ).run({ ...call, request: JSON.stringify(call.request), result: JSON.stringify(call.result) })
}

/** Every request and result of the run, as JSON. */
export function journalTextOf(db: Database, runId: string): string {
  return stringsOf(db, 'SELECT request || result FROM calls WHERE run_id = ?', runId).join('\n')
}

const searchSchema = z.object({ query: z.string(), kind: z.enum(['web', 'scholarly']) })

/** The queries that the run sent to search engines, in order. */
export function searchesOfRun(db: Database, runId: string): z.infer<typeof searchSchema>[] {
  const query = "SELECT request FROM calls WHERE run_id = ? AND kind = 'search' ORDER BY rowid"
  return json(searchSchema).array().parse(db.prepare(query).pluck().all(runId))
}

/** The DOIs that any search of the thread found marked as retracted. */
export function retractedInThread(db: Database, threadId: string): string[] {
  const query = `SELECT DISTINCT value FROM runs JOIN calls ON run_id = runs.id, json_each(result, '$.retracted')
                 WHERE thread_id = ? AND kind = 'search'`
  return stringsOf(db, query, threadId)
}

export function deleteCalls(db: Database, runId: string): void {
  db.prepare('DELETE FROM calls WHERE run_id = ?').run(runId)
}

const listedSchema = z.object({
  kind: z.string(),
  branch: z.string(),
  startedAt: z.string(),
  milliseconds: z.int(),
  model: z.string().nullable(),
  usage: json(usageSchema).nullable(),
})

/** In the order in which they ended, without their requests and results. */
export function listCalls(db: Database, runId: string): z.infer<typeof listedSchema>[] {
  const query = `SELECT kind, branch, started_at AS startedAt, milliseconds,
                        iif(kind = 'model', result ->> 'model', NULL) AS model, iif(kind = 'model', result -> 'usage', NULL) AS usage
                 FROM calls WHERE run_id = ? ORDER BY rowid`
  return listedSchema.array().parse(db.prepare(query).all(runId))
}

const exchangeSchema = z.object({ kind: z.string(), request: json(z.unknown()), result: json(z.unknown()) })

/** `index` counts as `listCalls` lists. */
export function callAt(db: Database, runId: string, index: number): z.infer<typeof exchangeSchema> | undefined {
  const query = `SELECT kind, request, result FROM calls
                 WHERE rowid = (SELECT rowid FROM calls WHERE run_id = ? ORDER BY rowid LIMIT 1 OFFSET ?)`
  return exchangeSchema.optional().parse(db.prepare(query).get(runId, index))
}
