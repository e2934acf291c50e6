import { tableSchema, type Table } from '@shared/document/snapshot'
import { json, type Database } from '../database'

/** For a query of passages, as `p`: the head of the table that each lies in, as JSON. */
export const TABLE_OF_PASSAGE: string = `coalesce(CASE p.kind WHEN 'table' THEN (
  SELECT iif(t."end" > p.start, json_object('caption', t.caption, 'unit', t.unit, 'header', json(t.header)), NULL)
  FROM tables t WHERE t.snapshot_id = p.snapshot_id AND t.start <= p.start ORDER BY t.start DESC LIMIT 1
) END, 'null')`

export function insertTables(db: Database, snapshotId: string, tables: readonly Table[]): void {
  const insert = db.prepare('INSERT INTO tables VALUES (@snapshotId, @start, @end, @page, @caption, @unit, @header)')
  for (const table of tables) insert.run({ ...table, snapshotId, header: JSON.stringify(table.header) })
}

export function tablesOf(db: Database, snapshotId: string): Table[] {
  const query = 'SELECT start, "end", page, caption, unit, header FROM tables WHERE snapshot_id = ? ORDER BY start'
  return tableSchema
    .extend({ header: json(tableSchema.shape.header) })
    .array()
    .parse(db.prepare(query).all(snapshotId))
}
