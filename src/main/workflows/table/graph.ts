import { END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import { UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import type { TaskOf } from '@shared/runs/tasks'
import type { RunView } from '@shared/runs/view'
import { withColumns } from '@shared/table/columns'
import { notesOnGaps } from '@shared/table/report'
import { awaitsCheck, describeSize, tableOf } from '@shared/table/view'
import { givenSources, taskOf, type RunContext } from '../../agent/context'
import { NO_CONTEXT, withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { NO_SPEND } from '../../agent/spend'
import type { Earlier, Start } from '../../agent/start'
import { notesOnSearch, prepareSearch, readAdded, readLibrary } from '../../steps/given-sources'
import { checkEarlier, fill } from './fill'
import { earlierTable, layOut } from './layout'
import { proposeColumns, reviewColumns } from './propose'
import { TableAnnotation, type TableState, type TableUpdate } from './state'

function deliver(_: TableState, run: RunContext): TableUpdate {
  const table = tableOf(run.view().table)
  const sources = givenSources(run)
  const unchecked = table?.rows.flatMap(({ cells }) => cells.filter(awaitsCheck)).length
  const missed = unchecked
    ? [`${countOf(unchecked, 'value')} could not be checked. Updating the table tries again.`]
    : []
  run.announce({ type: 'table-finished', notes: [...missed, ...notesOnSearch(sources, run)] })
  return { shortfalls: [...missed, ...(table ? notesOnGaps(table) : [])] }
}

/** A table is of the user's files, whatever else its thread may search. */
function start(usual: Start<TaskOf<'table'>>, earlier: Earlier): Start {
  const { task, sources, files, inherited } = usual
  if (sources.length + files.length + inherited.length === 0)
    throw new UserError('A table has a row for each of your documents. Choose a folder, or add files.')
  if (task.columns.length === 0 && !task.proposes && !earlier.latestTable())
    throw new UserError('This thread has no table yet. Say what to ask of each document.')
  return { ...usual, reach: { documents: true, web: false, scholarly: false } }
}

/** Embeddings only choose what a model sees of a long document. */
const EMBEDDING_WAIT_MS = 30_000

/** Reads the files before anything is spent, since the estimate rests on how long they are. */
async function survey(_: TableState, run: RunContext): Promise<TableUpdate> {
  const { question } = run.input
  const branch = run.branch('sources', { agent: 'orchestrator', allowance: NO_SPEND })
  await readAdded(run)
  await prepareSearch(run, branch)
  await readLibrary(run, branch, { embeddingWaitMs: run.hasModel ? EMBEDDING_WAIT_MS : 0 })
  const { columns, proposes } = taskOf(run, 'table')
  return { columns: withColumns(earlierTable(run)?.columns ?? [], columns), wish: proposes ? question : null }
}

export const graph: GraphDefinition<'table'> = { version: 2, build, start, explainEnd }

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(TableAnnotation, NO_CONTEXT)
    .addNode('survey', withRun(survey))
    .addNode('proposeColumns', withRun(proposeColumns))
    .addNode('reviewColumns', withRun(reviewColumns))
    .addNode('layOut', withRun(layOut))
    .addNode('checkEarlier', withRun(checkEarlier))
    .addNode('fill', withRun(fill))
    .addNode('deliver', withRun(deliver))

    .addEdge(START, 'survey')
    .addEdge('survey', 'proposeColumns')
    .addEdge('proposeColumns', 'reviewColumns')
    .addConditionalEdges('reviewColumns', ({ isApproved }) => (isApproved ? 'layOut' : 'proposeColumns'), [
      'layOut',
      'proposeColumns',
    ])
    .addEdge('layOut', 'checkEarlier')
    .addEdge('checkEarlier', 'fill')
    .addEdge('fill', 'deliver')
    .addEdge('deliver', END)
    .compile({ checkpointer })
}

function explainEnd(view: RunView): string[] {
  const table = tableOf(view.table)
  return table ? [`It came to the last of its rows: ${describeSize(table)}.`] : []
}
