import { notesOnGaps } from '@shared/table-report'
import { tableOf } from '@shared/table-view'
import type { RunContext } from '../context'
import { givenSources, notesOnIndexing, notesOnSearch } from '../given-sources'
import type { TableState, TableUpdate } from './state'

export function deliver(_: TableState, run: RunContext): TableUpdate {
  const table = tableOf(run.view().table)
  const sources = givenSources(run)
  const isUnchecked = table?.rows.some(({ cells }) => cells.some(({ verdict }) => verdict === 'unchecked'))
  const missed = [
    ...notesOnIndexing(sources),
    ...(isUnchecked && run.wasCapped() ? ['Some values were left unchecked, to stay within your cap.'] : []),
  ]
  run.announce({ type: 'table-finished', notes: [...missed, ...notesOnSearch(sources, run)] })
  return { shortfalls: [...missed, ...(table ? notesOnGaps(table) : [])] }
}
