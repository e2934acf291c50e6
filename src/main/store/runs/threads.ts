import { z } from 'zod'
import { threadSummarySchema, type ThreadSummary } from '@shared/contract/threads'
import { KINDS, RUN_KINDS } from '@shared/runs/tasks'
import { flag, phraseOf, stringsOf, type Database } from '../database'

const rowSchema = threadSummarySchema.extend({ isPinned: flag, isPaused: flag })

const REPORT_KINDS = RUN_KINDS.filter((kind) => KINDS[kind].isReport).map((kind) => `'${kind}'`)

/** "Edit columns" or "Update", cancelled before anything was done. The thread is shown as if it had not been started. */
const IS_WITHDRAWN = `(graph = 'table' AND status = 'cancelled' AND position > 0
  AND input ->> '$.task.columns' = '[]' AND NOT input ->> '$.task.proposes' AND input ->> '$.files' = '[]'
  AND NOT EXISTS (SELECT 1 FROM events WHERE run_id = runs.id AND key GLOB 'table-laid *'))`

const SUMMARY = `
  SELECT threads.id AS threadId, title, project_id AS projectId, updated_at AS updatedAt, is_pinned AS isPinned,
    graph AS kind, status, is_paused AS isPaused,
    (SELECT id FROM runs WHERE thread_id = threads.id AND graph IN (${REPORT_KINDS.join(', ')})
       AND status IN ('completed', 'partial') ORDER BY position DESC LIMIT 1) AS reportRunId,
    (SELECT id FROM runs WHERE thread_id = threads.id AND graph = 'table'
       AND EXISTS (SELECT 1 FROM events WHERE run_id = runs.id AND key GLOB 'table-laid *')
     ORDER BY position DESC LIMIT 1) AS tableRunId
  FROM threads JOIN runs ON thread_id = threads.id
  WHERE position = (SELECT max(position) FROM runs WHERE thread_id = threads.id AND NOT ${IS_WITHDRAWN})`

export function insertThread(
  db: Database,
  id: string,
  title: string,
  at: string,
  projectId: string | null = null,
): void {
  const statement = 'INSERT INTO threads (id, title, created_at, updated_at, project_id) VALUES (?, ?, ?, ?, ?)'
  db.prepare(statement).run(id, title, at, at, projectId)
}

export function idsOfWithdrawnRuns(db: Database, threadId: string): string[] {
  return stringsOf(db, `SELECT id FROM runs WHERE thread_id = ? AND ${IS_WITHDRAWN}`, threadId)
}

export function listThreads(db: Database): ThreadSummary[] {
  return rowSchema.array().parse(db.prepare(`${SUMMARY} AND NOT is_trashed ORDER BY updated_at DESC`).all())
}

/** Differs once a thread has been added, deleted or given another status. */
export function revisionOfThreads(db: Database): string {
  return stringsOf(db, "SELECT count(*) || ' ' || ifnull(max(updated_at), '') FROM threads").join()
}

export function listFirstThreads(db: Database, count: number): ThreadSummary[] {
  const first = 'SELECT id FROM threads WHERE NOT is_trashed ORDER BY is_pinned DESC, updated_at DESC LIMIT ?'
  return rowSchema
    .array()
    .parse(db.prepare(`${SUMMARY} AND threads.id IN (${first}) ORDER BY updated_at DESC`).all(count))
}

/** Undefined for one in the trash, too. */
export function findThread(db: Database, id: string): ThreadSummary | undefined {
  return rowSchema.optional().parse(db.prepare(`${SUMMARY} AND NOT is_trashed AND threads.id = ?`).get(id))
}

export function renameThread(db: Database, id: string, title: string): void {
  db.prepare('UPDATE threads SET title = ?, is_named = 1 WHERE id = ?').run(title, id)
}

/** Leaves alone a thread that has been named already. */
export function nameThreadOnce(db: Database, id: string, title: string): void {
  db.prepare('UPDATE threads SET title = ?, is_named = 1 WHERE id = ? AND NOT is_named').run(title, id)
}

export function setPinned(db: Database, id: string, isPinned: boolean): void {
  db.prepare('UPDATE threads SET is_pinned = ? WHERE id = ?').run(Number(isPinned), id)
}

export function setProject(db: Database, id: string, projectId: string | null): void {
  db.prepare('UPDATE threads SET project_id = ? WHERE id = ?').run(projectId, id)
}

export function setTrashed(db: Database, id: string, isTrashed: boolean): void {
  db.prepare('UPDATE threads SET is_trashed = ? WHERE id = ?').run(Number(isTrashed), id)
}

export function idsOfTrashedThreads(db: Database): string[] {
  return stringsOf(db, 'SELECT id FROM threads WHERE is_trashed')
}

/** Takes its runs, events and calls with it. */
export function deleteThread(db: Database, id: string): void {
  db.prepare('DELETE FROM threads WHERE id = ?').run(id)
}

const textSchema = z.object({ question: z.string(), report: z.string() })
type RunText = z.infer<typeof textSchema>

const matchSchema = textSchema.extend({ threadId: z.string(), runId: z.string() })
type RunMatch = z.infer<typeof matchSchema>

/** `words` is what the index is given: the same text, with its thread's title, split as queries are. */
export function saveRunText(db: Database, runId: string, text: RunText, words: RunText & { title: string }): void {
  deleteRunText(db, runId)
  const { lastInsertRowid } = db
    .prepare('INSERT INTO run_texts (run_id, question, report) VALUES (?, ?, ?)')
    .run(runId, text.question, text.report)
  db.prepare('INSERT INTO thread_index (rowid, title, question, report) VALUES (?, ?, ?, ?)').run(
    BigInt(lastInsertRowid),
    words.title,
    words.question,
    words.report,
  )
}

export function deleteRunText(db: Database, runId: string): void {
  db.prepare('DELETE FROM run_texts WHERE run_id = ?').run(runId)
}

/** Of all threads, or those of a project, or with null those of none. */
export function idsOfRunsWithoutText(db: Database, projectId?: string | null): string[] {
  const query = `SELECT runs.id FROM runs JOIN threads ON threads.id = thread_id
                 WHERE runs.id NOT IN (SELECT run_id FROM run_texts) AND (? OR project_id IS ?)`
  return stringsOf(db, query, Number(projectId === undefined), projectId ?? null)
}

/** The best run of each thread that has a word starting with each of `prefixes`, best first. */
export function matchRuns(db: Database, prefixes: string[], limit: number): RunMatch[] {
  const query = prefixes.map((prefix) => `${phraseOf(prefix)}*`).join(' ')
  const rows = db
    .prepare(
      `WITH found AS MATERIALIZED (
         SELECT rowid AS id, bm25(thread_index, 8, 4, 1) AS score FROM thread_index WHERE thread_index MATCH ?
       ), best AS (
         SELECT found.id, thread_id, min(score) AS score
         FROM found JOIN run_texts USING (id) JOIN runs ON runs.id = run_id JOIN threads ON threads.id = thread_id
         WHERE NOT is_trashed GROUP BY thread_id ORDER BY 3, updated_at DESC LIMIT ?
       )
       SELECT thread_id AS threadId, run_id AS runId, question, report
       FROM best JOIN run_texts USING (id) ORDER BY score`,
    )
    .all(query, limit)
  return matchSchema.array().parse(rows)
}
