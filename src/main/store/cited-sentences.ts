// Which sentence of a run or a note cites which passage. `projectId` is null for all that is in no project.
import { z } from 'zod'
import { citingSentenceSchema, type CitingSentence } from '@shared/contract/notes'
import { phraseOf, type Database } from './database'

const citedSchema = z.object({
  source: z.string(),
  snapshotId: z.string(),
  start: z.int(),
  end: z.int(),
  text: z.string(),
})
export type Cited = z.infer<typeof citedSchema>

export interface CitedSentence extends Cited, Pick<CitingSentence, 'sentence' | 'number' | 'locator'> {
  /** What `matchCited` finds it by. It is never found without any. */
  stems: string[]
}

/** Replaces those that the run or the note has. */
export function saveCitedSentences(db: Database, owner: 'run' | 'note', id: string, rows: CitedSentence[]): void {
  db.prepare(`DELETE FROM cited_sentences WHERE ${owner}_id = ?`).run(id)
  const insert = db.prepare(
    `INSERT INTO cited_sentences (${owner}_id, sentence, number, source, snapshot_id, start, "end", locator, text)
     VALUES (@id, @sentence, @number, @source, @snapshotId, @start, @end, @locator, @text)`,
  )
  const index = db.prepare('INSERT INTO cited_index (rowid, stems) VALUES (?, ?)')
  for (const { stems, ...row } of rows) index.run(BigInt(insert.run({ ...row, id }).lastInsertRowid), stems.join(' '))
}

const IN_THREADS = `threads CROSS JOIN runs ON thread_id = threads.id CROSS JOIN cited_sentences ON run_id = runs.id
                    WHERE project_id IS @projectId AND NOT is_trashed`

/** Each snapshot of the bytes that a file now has, so that a citation follows the file through a rename. */
const COPIES = `SELECT path, same.id FROM folder_files JOIN snapshots own ON own.id = snapshot_id
                JOIN snapshots same USING (blob)`

export function countCitingThreads(db: Database, projectId: string | null): Record<string, number> {
  const query = `WITH cited AS MATERIALIZED (SELECT DISTINCT thread_id, source, snapshot_id FROM ${IN_THREADS})
                 SELECT source, count(*) FROM (
                   SELECT source, thread_id FROM cited
                   UNION SELECT path, thread_id FROM cited JOIN (${COPIES}) ON id = cited.snapshot_id)
                 GROUP BY source`
  const rows = db.prepare(query).raw().all({ projectId })
  return Object.fromEntries(z.array(z.tuple([z.string(), z.int()])).parse(rows))
}

/** A sentence that several versions of a thread's report share is listed once, in the latest. */
export function listCitingSentences(
  db: Database,
  wanted: { projectId: string | null; path: string; limit: number },
): CitingSentence[] {
  const query = `SELECT thread_id AS threadId, title, run_id AS runId, sentence, number, locator, text, max(position)
                 FROM ${IN_THREADS} AND (+source = @path OR +snapshot_id IN (SELECT id FROM (${COPIES}) WHERE path = @path))
                 GROUP BY thread_id, text, locator
                 ORDER BY updated_at DESC, thread_id, position, sentence, number LIMIT @limit`
  return citingSentenceSchema.array().parse(db.prepare(query).all(wanted))
}

/** The project's sentences that have any of `stems` and cite one of `documents`, by snapshot or path. Best first. */
export function matchCited(
  db: Database,
  projectId: string,
  stems: string[],
  documents: string[],
  limit: number,
): Cited[] {
  const query = `WITH scope AS MATERIALIZED (SELECT value FROM json_each(@documents))
                 SELECT source, snapshot_id AS snapshotId, start, "end", text
                 FROM cited_index CROSS JOIN cited_sentences cited ON cited.id = cited_index.rowid
                 LEFT JOIN notes ON notes.id = note_id
                 LEFT JOIN runs ON runs.id = run_id LEFT JOIN threads ON threads.id = thread_id AND NOT is_trashed
                 WHERE cited_index MATCH @match AND coalesce(notes.project_id, threads.project_id) = @projectId
                   AND (snapshot_id IN scope OR source IN scope)
                 ORDER BY rank, cited.id DESC LIMIT @limit`
  const match = stems.map(phraseOf).join(' OR ')
  return citedSchema
    .array()
    .parse(db.prepare(query).all({ projectId, match, documents: JSON.stringify(documents), limit }))
}
