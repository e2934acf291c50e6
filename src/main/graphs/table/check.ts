import { describeColumn } from '@shared/table/columns'
import type { StoredCell } from '@shared/table/schema'
import { layoutIn } from '@shared/table/view'
import type { RunContext } from '../../agent/context'
import { weighClaims } from '../../claims/assess'
import type { Corpus } from '../../library/corpus'
import { UNLIMITED, type TableState, type TableUpdate } from '../../workflows/table/state'
import { excerptsOf } from '../excerpts'
import { batchesOf, filledEvent, visitsOf, type Visit } from './visits'

/** Checks the values that an earlier run had to leave unchecked, without reading their documents again. */
export async function checkEarlier({ usesModel }: TableState, run: RunContext): Promise<TableUpdate> {
  const layout = layoutIn(run.view().table)
  if (!layout || !usesModel) return {}
  const corpus = run.corpus()
  for (const batch of batchesOf(visitsOf(layout, (cell) => cell?.verdict === 'unchecked'))) {
    const cells = batch.map(({ row, columns }) =>
      columns.flatMap((column) => layout.rows[row]?.cells[layout.columns.indexOf(column)] ?? []),
    )
    run.announce(filledEvent(batch, await checkCells(batch, cells, corpus, run), layout.columns))
  }
  return {}
}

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
      const evidence = cell.quotes.map(({ start, end }) => ({ snapshotId, start, end }))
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
  const branch = run.branch(`check/${batch[0]?.row}/${batch[0]?.columns[0]?.question}`, {
    agent: 'checker',
    allowance: UNLIMITED,
    isDispensable: true,
  })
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
