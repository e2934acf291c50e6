import type { Handlers, Input } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import { valuesOf, type Column } from '@shared/table/columns'
import type { tableCalls, TableEvent } from '@shared/table/schema'
import { layoutIn } from '@shared/table/view'
import type { Database } from '../../store/database'
import { findThread } from '../../store/runs/threads'
import { valueIn } from '../../workflows/table/values'
import type { EventLog } from '../event-log'
import { runOf } from '../find'

/** A correction is an event of the thread's latest table, and the next table inherits it. */
export function tableHandlers({ db, log }: { db: Database; log: EventLog }): Handlers<keyof typeof tableCalls> {
  function columnOf({ runId, source, question }: Input<'restoreCell'>): Column {
    const layout = layoutIn(log.viewOf(runOf(db, runId).id).table)
    const column = layout?.columns.find((candidate) => candidate.question === question)
    if (column && layout?.rows.some((row) => row.source === source)) return column
    throw new UserError('The table has no such cell. Open the thread again.')
  }

  function commit(runId: string, event: TableEvent): undefined {
    log.commit(runId, [{ key: null, event }], () => {
      if (findThread(db, runOf(db, runId).threadId)?.tableRunId !== runId)
        throw new UserError('A later run has taken this table over. Correct the cell there.')
    })
  }

  return {
    correctCell({ value: typed, ...cell }) {
      const column = columnOf(cell)
      const value = typed === '' ? { value: null, number: null } : valueIn(column, typed)
      const takes = valuesOf(column)?.join(' or ') ?? 'a number'
      if (!value) throw new UserError(`This column takes ${takes}. Or leave it empty, for “Not reported”.`)
      const { runId, source, question } = cell
      return commit(runId, { type: 'cell-corrected', correction: { source, question, ...value } })
    },

    restoreCell(cell) {
      const { question } = columnOf(cell)
      return commit(cell.runId, { type: 'cell-restored', source: cell.source, question })
    },
  }
}
