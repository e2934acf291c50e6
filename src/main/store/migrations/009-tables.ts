import type Sqlite from 'better-sqlite3'
import { z } from 'zod'

const SCHEMA = `
CREATE TABLE tables (
  snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,
  start       INTEGER NOT NULL,
  "end"       INTEGER NOT NULL,
  page        INTEGER,
  caption     TEXT,
  unit        TEXT,
  header      TEXT NOT NULL,
  PRIMARY KEY (snapshot_id, start)
) STRICT;
`

const rangesSchema = z.array(z.looseObject({ start: z.int(), end: z.int(), kind: z.string().optional() }))
const snapshotSchema = z.object({ text: z.string(), blocks: z.string() })
const passageSchema = z.object({
  id: z.int(),
  start: z.int(),
  end: z.int(),
  page: z.int().nullable(),
  context: z.string().nullable(),
  sentences: z.string(),
})
const quoteSchema = z.object({
  type: z.literal('quote'),
  context: z.string(),
  sentences: z.array(z.object({ verdict: z.literal('quoted'), spans: z.array(z.object({ text: z.string() })) })),
})

/** Rows were stored as text with bars between their cells. Their text and ranges stay, and gain that structure. */
export function tables(db: Sqlite.Database): void {
  db.exec(SCHEMA)
  const ids = db.prepare("SELECT DISTINCT snapshot_id FROM passages WHERE kind = 'table'").pluck().all()
  for (const id of ids) addCells(db, id)

  const events = db.prepare(`SELECT run_id, seq, event AS body FROM events WHERE event LIKE '%"type":"quote"%|%'`).all()
  for (const event of z.array(z.looseObject({ body: z.string() })).parse(events)) {
    const body = JSON.stringify(JSON.parse(event.body, (_, value: unknown) => withTable(value)))
    db.prepare('UPDATE events SET event = @body WHERE run_id = @run_id AND seq = @seq').run({ ...event, body })
  }
}

function addCells(db: Sqlite.Database, id: unknown): void {
  const { text, blocks } = snapshotSchema.parse(db.prepare('SELECT text, blocks FROM snapshots WHERE id = ?').get(id))
  const withCells = (ranges: string): z.infer<typeof rangesSchema> =>
    rangesSchema
      .parse(JSON.parse(ranges))
      .map((range) =>
        range.kind?.endsWith('row') === false
          ? range
          : { ...range, cells: cellsIn(text.slice(range.start, range.end)).map(({ length }) => length) },
      )
  const rows = withCells(blocks)
  db.prepare('UPDATE snapshots SET blocks = ? WHERE id = ?').run(JSON.stringify(rows), id)

  const headerAbove = new Map(
    rows.flatMap((row, at) => (row.kind === 'header-row' ? [[rows[at + 1]?.start, row.start]] : [])),
  )
  const query = `SELECT id, start, "end", page, context, sentences FROM passages WHERE snapshot_id = ? AND kind = 'table' ORDER BY start`
  const found: z.infer<typeof passageSchema>[] = []
  for (const passage of z.array(passageSchema).parse(db.prepare(query).all(id))) {
    db.prepare('UPDATE passages SET sentences = ? WHERE id = ?').run(
      JSON.stringify(withCells(passage.sentences)),
      passage.id,
    )
    const last = found.at(-1)
    if (last && passage.start - last.end <= 1) Object.assign(last, { end: passage.end })
    else found.push({ ...passage, start: headerAbove.get(passage.start) ?? passage.start })
  }
  for (const { start, end, page, context } of found) {
    const { caption, columns } = headIn(context ?? '')
    const header = JSON.stringify(columns.length > 0 ? [columns] : [])
    db.prepare('INSERT OR IGNORE INTO tables VALUES (?, ?, ?, ?, ?, NULL, ?)').run(
      id,
      start,
      end,
      page,
      caption,
      header,
    )
  }
}

function withTable(value: unknown): unknown {
  const quote = quoteSchema.safeParse(value).data
  if (!quote) return value
  const head = headIn(quote.context)
  const rows = quote.sentences.flatMap(({ spans }) =>
    spans
      .map(({ text }) => text)
      .join('')
      .split(/\n+/)
      .map(cellsIn),
  )
  const fits = rows.every(({ length }) => length === head.columns.length)
  return fits ? Object.assign({}, value, { table: { ...head, unit: null, rows } }) : value
}

/** A table's context was its header row under its caption or, where it had no header, the heading above it. */
function headIn(context: string): { caption: string | null; columns: string[] } {
  const lines = context.split('\n')
  const columns = cellsIn(lines.at(-1) ?? '')
  return columns.length > 1
    ? { caption: lines.slice(0, -1).join(' ') || null, columns }
    : { caption: context || null, columns: [] }
}

function cellsIn(row: string): string[] {
  return row.split(/(?<=^| )\|(?= |$)/).map((cell) => cell.trim())
}
