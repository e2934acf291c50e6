import { UserError } from '@shared/errors'
import { MAX_COLUMNS } from '@shared/table/columns'
import { costsMoney, DOCUMENT_TOKENS, workFor, type Workload } from '@shared/table/estimate'
import type { RunContext } from '../../agent/context'
import { taskOf, type TableState, type TableUpdate } from '../../workflows/table/state'
import { askUser } from '../ask-user'
import { earlierTable, layoutOf } from './layout'

/** With the numbering of its sentences. */
const BYTES_A_TOKEN = 3.3

/** The user sees the columns and the estimate first, unless they have asked to be stopped only for money. */
export function reviewColumns({ columns, round }: TableState, run: RunContext): TableUpdate {
  if (columns.length > MAX_COLUMNS)
    throw new UserError(`A table holds at most ${MAX_COLUMNS} columns. Add fewer, or make a second table.`)
  const workload = workloadOf(run)
  const approved = { isApproved: true, usesModel: run.hasModel }
  const shown = run.view().timeline.findLast((entry) => entry.type === 'prompt')?.prompt
  if (!taskOf(run).reviews && !shown && !costsMoney(workFor(columns, workload))) return approved

  const reply = askUser({ kind: 'columns', id: `columns/${round}`, columns, workload })
  if (reply.kind === 'feedback') return { round: round + 1, wish: reply.text, columns: reply.columns ?? columns }
  const chosen = reply.kind === 'fill' ? reply.columns : columns
  // The user may have set up a paid model while the prompt was open.
  const wasFree = shown?.kind === 'columns' && !costsMoney(workFor(chosen, shown.workload))
  if (wasFree && costsMoney(workFor(chosen, workload))) return { round: round + 1, wish: null, columns: chosen }
  return { ...approved, columns: chosen }
}

function workloadOf(run: RunContext): Workload {
  const { prices, estimate } = run
  const known = earlierTable(run)?.columns ?? []
  const corpus = run.corpus()
  const groups = new Map<string, Workload['groups'][number]>()
  const { rows } = layoutOf(known, run.hasModel, run)
  for (const { document, cells } of rows) {
    if (!document) continue
    const filled = cells.flatMap((cell, index) => (cell ? index : []))
    const group = groups.get(filled.join()) ?? { filled, documents: 0, tokens: 0 }
    group.documents += 1
    group.tokens += Math.min(DOCUMENT_TOKENS, Math.ceil(corpus.bytesOf(document.snapshotId) / BYTES_A_TOKEN))
    groups.set(filled.join(), group)
  }
  const terms = prices && estimate && { reader: prices.reader, checker: prices.writer, cap: estimate.cap }
  const unchecked = rows.flatMap(({ cells }) => cells.filter((cell) => cell?.verdict === 'unchecked')).length
  return { known, groups: [...groups.values()], unchecked, terms }
}
