import { countOf } from '@shared/format/words'
import { notesOnGaps } from '@shared/table/report'
import { tableOf } from '@shared/table/view'
import type { RunContext } from '../../agent/context'
import { givenSources, notesOnSearch } from '../../steps/given-sources'
import type { TableState, TableUpdate } from '../../workflows/table/state'

export function deliver(_: TableState, run: RunContext): TableUpdate {
  const table = tableOf(run.view().table)
  const sources = givenSources(run)
  const unchecked = table?.rows.flatMap(({ cells }) => cells.filter(({ verdict }) => verdict === 'unchecked')).length
  const missed = unchecked
    ? [`${countOf(unchecked, 'value')} could not be checked. Updating the table tries again.`]
    : []
  run.announce({ type: 'table-finished', notes: [...missed, ...notesOnSearch(sources, run)] })
  return { shortfalls: [...missed, ...(table ? notesOnGaps(table) : [])] }
}
