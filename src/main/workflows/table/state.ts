import { Annotation } from '@langchain/langgraph'
import type { TaskOf } from '@shared/runs/tasks'
import type { Column } from '@shared/table/columns'
import type { RunContext } from '../../agent/context'
import type { Spend } from '../../agent/spend'
import { latest, OUTCOME } from '../../graphs/channels'

/** The rows and cells are events, so this is the same size for any number of documents. */
export const TableAnnotation = Annotation.Root({
  ...OUTCOME,
  columns: latest<Column[]>([]),
  /** How often the user has been shown the columns. */
  round: latest(0),
  /** What to make columns from: the goal at first, and then the user's feedback. */
  wish: latest<string | null>(null),
  isApproved: latest(false),
  /** There was one when the estimate was agreed to. */
  usesModel: latest(false),
})

export type TableState = typeof TableAnnotation.State
export type TableUpdate = typeof TableAnnotation.Update

/** A table visits every document, so a depth's limits do not apply. The ledger still holds the user's cap. */
export const UNLIMITED: Spend = { calls: Infinity, tokens: Infinity }

export function taskOf({ input: { task } }: RunContext): TaskOf<'table'> {
  if (task.kind === 'table') return task
  throw new Error('This run is no table.')
}
