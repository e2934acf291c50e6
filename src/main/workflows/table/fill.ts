import pLimit from 'p-limit'
import { messageOf } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { emptyCell, type StoredCell } from '@shared/table/schema'
import { layoutIn, tableOf } from '@shared/table/view'
import type { RunContext } from '../../agent/context'
import { NO_SPEND } from '../../agent/spend'
import { stopsRun } from '../../graphs/shortfalls'
import { checkCells } from '../../graphs/table/check'
import { batchesOf, filledEvent, visitsOf, type Visit } from '../../graphs/table/visits'
import type { Corpus } from '../../library/corpus'
import { passageFinder } from './best-passage'
import { CAPPED, readDocument } from './read'
import type { TableState, TableUpdate } from './state'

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
