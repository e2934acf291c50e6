import type { Database } from './database'

/** Leaves these rows of a run's table with only their file's name, and `reason` for having no more. */
export function eraseTableRows(db: Database, runId: string, rows: number[], reason: string): void {
  if (rows.length === 0) return
  // One statement, since the event holds every row.
  db.prepare(
    `UPDATE events SET event = json_set(event, '$.layout.rows', json((
       SELECT json_group_array(json(iif(
         row.key IN (SELECT value FROM json_each(@rows)),
         json_set(row.value, '$.document', NULL, '$.unread', json(@unread)),
         row.value)) ORDER BY row.key)
       FROM json_each(event, '$.layout.rows') row)))
     WHERE run_id = @runId AND events.key GLOB 'table-laid *'`,
  ).run({ runId, rows: JSON.stringify(rows), unread: JSON.stringify({ state: 'skipped', reason }) })
}
