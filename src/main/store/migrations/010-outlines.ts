import type Sqlite from 'better-sqlite3'
import { z } from 'zod'

const rangesSchema = z.array(
  z.object({ start: z.int(), end: z.int(), kind: z.string().optional(), page: z.int().optional() }),
)
const snapshotSchema = z.object({ text: z.string(), blocks: z.string(), pages: z.string() })

/** Snapshots gain an outline. One that is already stored gets its headings, whose levels were not kept. */
export function outlines(db: Sqlite.Database): void {
  db.exec("ALTER TABLE snapshots ADD COLUMN outline TEXT NOT NULL DEFAULT '[]'")
  for (const id of db.prepare(`SELECT id FROM snapshots WHERE blocks LIKE '%"heading"%'`).pluck().all()) {
    const row = snapshotSchema.parse(db.prepare('SELECT text, blocks, pages FROM snapshots WHERE id = ?').get(id))
    const pages = rangesSchema.parse(JSON.parse(row.pages))
    const outline = rangesSchema
      .parse(JSON.parse(row.blocks))
      .filter(({ kind }) => kind === 'heading')
      .map(({ start, end }) => ({
        level: 1,
        title: row.text.slice(start, end),
        page: pages.find((page) => page.end > start)?.page ?? null,
        start,
      }))
    db.prepare('UPDATE snapshots SET outline = ? WHERE id = ?').run(JSON.stringify(outline), id)
  }
}
