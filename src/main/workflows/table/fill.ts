import pLimit from 'p-limit'
import { messageOf } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { describeColumn } from '@shared/table/columns'
import { emptyCell, type StoredCell } from '@shared/table/schema'
import { awaitsCheck, layoutIn, tableOf } from '@shared/table/view'
import type { RunContext } from '../../agent/context'
import { excerptsOf } from '../../agent/evidence-prompt'
import { stopsRun } from '../../agent/graph'
import { NO_SPEND } from '../../agent/spend'
import { checkAgainstEvidence } from '../../claims/assess'
import type { Corpus } from '../../library/corpus'
import { passageFinder } from './best-passage'
import { CAPPED, readDocument } from './read'
import { batchesOf, filledEvent, UNLIMITED, visitsOf, type TableState, type TableUpdate, type Visit } from './state'

const BATCHES_AT_ONCE = 2
/** After this many in a row, the fault is not with the documents. */
const MOST_FAILED_BATCHES = 4

const GAVE_UP = 'The run gave up after a string of failures.'

/**
 * One step for any number of documents. A resumed one skips the batches whose cells are stored, and finds the calls of
 * the others in the journal.
 */
export async function fill({ usesModel }: TableState, run: RunContext): Promise<TableUpdate> {
  const log = run.view().table
  const [layout, table] = [layoutIn(log), tableOf(log)]
  if (!layout || !table) throw new Error('The table has not been laid out.')
  const visits = visitsOf(layout, (cell) => cell === null)
  if (visits.length === 0) return {}
  const { columns } = layout
  const isLeft = ({ row }: Visit): boolean =>
    table.rows[row]?.cells.some((cell) => (cell.original ?? cell).state === 'pending') ?? false

  const corpus = run.corpus()
  const visit = usesModel && run.hasModel ? (one: Visit) => readDocument(one, corpus, run) : passageFinder(corpus, run)
  const step = run.branch('fill', { agent: 'orchestrator', allowance: NO_SPEND }).step('cells', 'Filling the cells')
  let done = visits.length - visits.filter(isLeft).length
  let failures = 0
  let halt: string | null = null

  async function fillBatch(batch: Visit[]): Promise<void> {
    run.signal.throwIfAborted()
    const reason = halt
    const cells = reason === null ? await cellsOf(batch, visit, corpus, run) : batch.map((one) => unfilled(one, reason))
    run.announce(filledEvent(batch, cells, columns))
    step.progress((done += batch.length), visits.length)
    const gaps = cells.flat().filter(({ state }) => state === 'unfilled')
    failures = gaps.length === cells.flat().length ? failures + 1 : 0
    if (gaps.some((cell) => cell.reason === CAPPED)) halt ??= CAPPED
    if (failures >= MOST_FAILED_BATCHES) halt ??= GAVE_UP
  }

  const batches = batchesOf(visits).filter((batch) => batch.some(isLeft))
  await pLimit(BATCHES_AT_ONCE).map(batches, fillBatch)
  step.done(`Went through ${countOf(visits.length, 'document')}`)
  return {}
}

async function cellsOf(
  batch: Visit[],
  visit: (visit: Visit) => Promise<StoredCell[]>,
  corpus: Corpus,
  run: RunContext,
): Promise<StoredCell[][]> {
  const found = await Promise.all(
    batch.map((one) =>
      visit(one).catch((error: unknown) => {
        if (stopsRun(error, run)) throw error
        return unfilled(one, `Reading the document failed: ${messageOf(error)}`)
      }),
    ),
  )
  return checkCells(batch, found, corpus, run)
}

function unfilled({ columns }: Visit, reason: string): StoredCell[] {
  return columns.map(() => emptyCell('unfilled', reason))
}

/** Checks the values that an earlier run had to leave unchecked, without reading their documents again. */
export async function checkEarlier({ usesModel }: TableState, run: RunContext): Promise<TableUpdate> {
  const layout = layoutIn(run.view().table)
  if (!layout || !usesModel) return {}
  const corpus = run.corpus()
  for (const batch of batchesOf(visitsOf(layout, awaitsCheck))) {
    const cells = batch.map(({ row, columns }) =>
      columns.flatMap((column) => layout.rows[row]?.cells[layout.columns.indexOf(column)] ?? []),
    )
    run.announce(filledEvent(batch, await checkCells(batch, cells, corpus, run), layout.columns))
  }
  return {}
}

/** Gives each of a batch's values its verdict. `cells` has a list for each visit. */
async function checkCells(
  batch: Visit[],
  cells: StoredCell[][],
  corpus: Corpus,
  run: RunContext,
): Promise<StoredCell[][]> {
  const claims = batch.flatMap(({ snapshotId, columns }, index) =>
    columns.flatMap((column, place) => {
      const cell = cells[index]?.[place]
      if (!cell || !awaitsCheck(cell) || cell.value === null) return []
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
  const weighed = await checkAgainstEvidence(branch, claims)
  return cells.map((row) =>
    row.map((cell) => {
      const judgement = weighed[claims.findIndex((claim) => claim.cell === cell)]
      // A cell always asserts something, so a judge that calls it reasoning has not checked it.
      if (!judgement || judgement.verdict === 'analysis') return cell
      const { verdict, reason, judge, unfound } = judgement
      return { ...cell, verdict, reason, judge, unfound }
    }),
  )
}
