import type Sqlite from 'better-sqlite3'
import { z } from 'zod'
import { passageIndexer } from '../library/passage-index'

const headSchema = z.object({ title: z.string().nullable(), outline: z.string() })
const outlineSchema = z.array(z.object({ level: z.int(), title: z.string(), start: z.int() }))
const passageSchema = z.object({ id: z.int(), start: z.int(), context: z.string().nullable(), text: z.string() })

/** The keyword index gains section paths and new tokens, so it is made again from the stored passages. */
export function search(db: Sqlite.Database): void {
  db.exec(`
    DROP TABLE passage_index;
    CREATE VIRTUAL TABLE passage_index USING fts5 (
      title, context, text,
      content = '', contentless_delete = 1,
      tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
    );`)
  for (const id of db.prepare('SELECT id FROM snapshots').pluck().all()) {
    const { title, outline } = headSchema.parse(db.prepare('SELECT title, outline FROM snapshots WHERE id = ?').get(id))
    const index = passageIndexer(db, { title, outline: outlineSchema.parse(JSON.parse(outline)) })
    const rows = db
      .prepare('SELECT id, start, context, text FROM passages WHERE snapshot_id = ? ORDER BY start')
      .all(id)
    for (const passage of passageSchema.array().parse(rows)) index(passage.id, passage)
  }
}
