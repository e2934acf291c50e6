import type { Reach } from '@shared/depth'
import { UserError } from '@shared/errors'
import type { RunEvent } from '@shared/events'
import { basisOfTable } from '@shared/table/basis'
import { tableOf } from '@shared/table/view'
import type { TaskOf } from '@shared/tasks'
import type { Database } from '../store/database'
import type { Run } from '../store/runs'
import { type Source, sourcesOfRun } from '../store/sources'
import type { EventLog } from './event-log'
import { latestTableAmong } from './context/thread-memory'

/** A table is of the user's files, whatever else its thread may search. */
export const DOCUMENTS_ALONE: Reach = { documents: true, web: false, scholarly: false }

export function refuseEmptyTable(task: TaskOf<'table'>, hasDocuments: boolean, earlier: Run[], log: EventLog): void {
  if (!hasDocuments) throw new UserError('A table has a row for each of your documents. Choose a folder, or add files.')
  if (task.columns.length === 0 && !task.proposes && !latestTableAmong(earlier, log))
    throw new UserError('This thread has no table yet. Say what to ask of each document.')
}

/** The thread's table as the user has corrected it, with the sources that its quotes are in. */
export function basisInTable(db: Database, log: EventLog, earlier: Run[]): { event: RunEvent; sources: Source[] } {
  const latest = latestTableAmong(earlier, log)
  const table = latest && tableOf(latest.view.table)
  if (!latest || !table) throw new UserError('This thread has no table to write from. Make one first.')
  const basis = basisOfTable(table)
  if (basis.report.citations.length === 0)
    throw new UserError('No cell of the table has a quote, so there is nothing to write from.')
  return { event: { type: 'based', ...basis }, sources: sourcesOfRun(db, latest.run.id) }
}
