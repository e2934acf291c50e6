import { type ThreadSummary, threadSummarySchema } from '@shared/threads'
import type { Database } from './database'

const SUMMARY = `
  SELECT id AS threadId, title, updated_at AS updatedAt,
         (SELECT status FROM runs WHERE thread_id = threads.id ORDER BY position DESC LIMIT 1) AS status
  FROM threads`

export function insertThread(db: Database, id: string, title: string, at: string): void {
  db.prepare('INSERT INTO threads (id, title, created_at, updated_at) VALUES (?, ?, ?, ?)').run(id, title, at, at)
}

export function listThreads(db: Database): ThreadSummary[] {
  return threadSummarySchema.array().parse(db.prepare(`${SUMMARY} ORDER BY updated_at DESC`).all())
}

export function findThread(db: Database, id: string): ThreadSummary | undefined {
  return threadSummarySchema.optional().parse(db.prepare(`${SUMMARY} WHERE id = ?`).get(id))
}

export function renameThread(db: Database, id: string, title: string): void {
  db.prepare('UPDATE threads SET title = ? WHERE id = ?').run(title, id)
}

/** Takes its runs, events and calls with it. */
export function deleteThread(db: Database, id: string): void {
  db.prepare('DELETE FROM threads WHERE id = ?').run(id)
}
