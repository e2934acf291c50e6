import { UserError } from '@shared/errors'
import type { TaskOf } from '@shared/runs/tasks'
import type { Earlier, Start } from '../../agent/start'

/** A table is of the user's files, whatever else its thread may search. */
export function start(usual: Start<TaskOf<'table'>>, earlier: Earlier): Start {
  const { task, folder, files, inherited } = usual
  if (folder === null && files.length + inherited.length === 0)
    throw new UserError('A table has a row for each of your documents. Choose a folder, or add files.')
  if (task.columns.length === 0 && !task.proposes && !earlier.latestTable())
    throw new UserError('This thread has no table yet. Say what to ask of each document.')
  return { ...usual, reach: { documents: true, web: false, scholarly: false } }
}
