import type { StoredCell } from '@shared/table'
import { describeColumn } from '@shared/table-columns'
import type { Corpus } from '../../library/corpus'
import { weighClaims } from '../claims/weigh'
import type { RunContext } from '../context'
import { excerptsOf } from '../excerpts'
import type { Visit } from './fill'
import { UNLIMITED } from './state'

/** Gives each of a batch's values its verdict. `cells` has a list for each visit. */
export async function checkCells(
  batch: Visit[],
  cells: StoredCell[][],
  corpus: Corpus,
  run: RunContext,
): Promise<StoredCell[][]> {
  const claims = batch.flatMap(({ snapshotId, columns }, index) =>
    columns.flatMap((column, place) => {
      const cell = cells[index]?.[place]
      if (cell?.verdict !== 'unchecked' || cell.value === null) return []
      const evidence = cell.quotes.map(({ start, end }) => ({ snapshotId, start, end, topic: '' }))
      // The question is kept out of the text, or a figure in it would be looked for in the quote.
      return {
        cell,
        text: cell.value,
        cited: excerptsOf(evidence, corpus),
        place: `answers: ${describeColumn(column)}`,
      }
    }),
  )
  if (claims.length === 0) return cells
  const branch = run.branch(`check/${batch[0]?.row}`, { agent: 'checker', allowance: UNLIMITED, isDispensable: true })
  const weighed = await weighClaims(branch, claims)
  return cells.map((row) =>
    row.map((cell) => {
      const judgement = weighed[claims.findIndex((claim) => claim.cell === cell)]
      // A cell always asserts something, so a judge that calls it reasoning has not checked it.
      if (!judgement || judgement.verdict === 'analysis') return cell
      return { ...cell, verdict: judgement.verdict, reason: judgement.reason, judge: judgement.judge }
    }),
  )
}
