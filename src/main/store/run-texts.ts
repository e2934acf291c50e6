import { z } from 'zod'
import { type Database, stringsOf } from './database'

const textSchema = z.object({ question: z.string(), report: z.string() })
export type RunText = z.infer<typeof textSchema>

const matchSchema = textSchema.extend({ threadId: z.string(), runId: z.string() })
export type RunMatch = z.infer<typeof matchSchema>

/** `words` is what the index is given: the same text, with its thread's title, split as queries are. */
export function saveRunText(db: Database, runId: string, text: RunText, words: RunText & { title: string }): void {
  db.prepare('DELETE FROM run_texts WHERE run_id = ?').run(runId)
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

export function idsOfRunsWithoutText(db: Database): string[] {
  return stringsOf(db, 'SELECT id FROM runs WHERE id NOT IN (SELECT run_id FROM run_texts)')
}

/** The best run of each thread that has a word starting with each of `prefixes`, best first. */
export function matchRuns(db: Database, prefixes: string[], limit: number): RunMatch[] {
  const query = prefixes.map((prefix) => `"${prefix.replaceAll('"', '""')}"*`).join(' ')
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
