import { UserError } from '@shared/errors'
import type { TaskOf } from '@shared/runs/tasks'
import { basisOfTable } from '@shared/table/basis'
import { tableOf } from '@shared/table/view'
import { basisInReport, type Basis, type Earlier, type Start } from '../../agent/start'

export function start(usual: Start<TaskOf<'research'>>, earlier: Earlier): Start {
  switch (usual.task.builds) {
    case undefined:
      return usual
    case 'further':
      // It reads the user's files as they are now.
      return {
        ...usual,
        basis: basisInReport(earlier, usual.reach, ({ via }) => via !== 'folder' && via !== 'dropped'),
      }
    case 'revise':
      return {
        ...usual,
        basis: basisInReport(earlier, usual.reach),
        withoutModel: 'Revising a report takes a model. Choose one in Settings, or research further instead.',
      }
    case 'table':
      // Its goal names the user's files and holds values from them, and web queries derive from the goal.
      return {
        ...usual,
        reach: { ...usual.reach, web: false, scholarly: false },
        basis: basisInTable(earlier),
        withoutModel: 'Writing a report from a table takes a model. Choose one in Settings.',
      }
  }
}

/** The thread's table as the user has corrected it. */
function basisInTable(earlier: Earlier): Basis {
  const latest = earlier.latestTable()
  const table = latest && tableOf(latest.view.table)
  if (!latest || !table) throw new UserError('This thread has no table to write from. Make one first.')
  const basis = basisOfTable(table)
  if (basis.report.citations.length === 0)
    throw new UserError('No cell of the table has a quote, so there is nothing to write from.')
  return { event: { type: 'based', ...basis }, sources: earlier.sourcesOf(latest.run) }
}
