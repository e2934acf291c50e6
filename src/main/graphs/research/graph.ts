import { type BaseCheckpointSaver, END } from '@langchain/langgraph'
import type { RunContext } from '../context'
import { type GraphDefinition, type RunnableGraph, withRun } from '../graph'
import { criticise } from './critic'
import { deliver } from './deliver'
import { isFromTable, isRevision, reopen } from './earlier'
import { explainEnd } from './explain-end'
import { takeLateMessages } from './late-messages'
import { addRounds, addScope, fanOutOr, startWithSurvey } from './stages'
import { start } from './start'
import type { ResearchState, ResearchUpdate } from './state'
import { searchGaps } from './supervisor/gap-search'
import { writeDraft } from './writer/write'

export const graph: GraphDefinition<'research'> = { version: 1, build, start, branchesFrom: 'reviewBrief', explainEnd }

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  const opening = startWithSurvey().addNode('reopen', withRun(reopen))
  return addRounds(addScope(opening, 'readSources'), 'write')
    .addNode('write', withRun(writeDraft))
    .addNode('critique', withRun(criticise))
    .addNode('searchGaps', withRun(searchGaps))
    .addNode('deliver', withRun(deliverOrGoOn))

    .addConditionalEdges(
      'survey',
      withRun((_, run) => (isRevision(run) || isFromTable(run) ? 'reopen' : 'clarify')),
      ['clarify', 'reopen'],
    )
    .addEdge('reopen', 'write')
    .addConditionalEdges('write', ({ next }) => next, ['critique', 'deliver'])
    .addConditionalEdges('critique', ({ next }) => next, { revise: 'searchGaps', deliver: 'deliver' })
    .addConditionalEdges('searchGaps', fanOutOr('write'), ['research', 'write'])
    .addConditionalEdges(
      'deliver',
      withRun((_, run) => (run.view().report ? END : 'searchGaps')),
      ['searchGaps', END],
    )
    .compile({ checkpointer })
}

async function deliverOrGoOn(state: ResearchState, run: RunContext): Promise<ResearchUpdate> {
  // A writer that could make no draft of the evidence has fallen back to quotes, and said so.
  const hasFallenBack =
    run.hasModel && state.drafts.length === 0 && state.results.some(({ findings }) => findings.length > 0)
  return (hasFallenBack ? null : takeLateMessages(state, run)) ?? deliver(state, run)
}
