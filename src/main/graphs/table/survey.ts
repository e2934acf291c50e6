import { withColumns } from '@shared/table/columns'
import type { RunContext } from '../../agent/context'
import { NO_SPEND } from '../../agent/spend'
import { prepareSearch, readAdded, readFolder } from '../../steps/given-sources'
import { taskOf, type TableState, type TableUpdate } from '../../workflows/table/state'
import { earlierTable } from './layout'

/** Embeddings only choose what a model sees of a long document. */
const PATIENCE_MS = 30_000

/** Reads the files before anything is spent, since the estimate rests on how long they are. */
export async function survey(_: TableState, run: RunContext): Promise<TableUpdate> {
  const { folder, question } = run.input
  const branch = run.branch('sources', { agent: 'orchestrator', allowance: NO_SPEND })
  await readAdded(run)
  await prepareSearch(run, branch)
  if (folder !== null) await readFolder(folder, run, branch, run.hasModel ? PATIENCE_MS : 0)
  const { columns, proposes } = taskOf(run)
  return { columns: withColumns(earlierTable(run)?.columns ?? [], columns), wish: proposes ? question : null }
}
