import { END, type BaseCheckpointSaver } from '@langchain/langgraph'
import type { RunContext } from '../../agent/context'
import { withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { isFromTable, isRevision, reopen } from '../../graphs/research/earlier'
import { explainEnd } from '../../graphs/research/explain-end'
import { takeLateMessages } from '../../graphs/research/late-messages'
import { start } from '../../graphs/research/start'
import { criticise } from './critic'
import { deliver } from './deliver'
import { addRounds, addScope, fanOutOr, startWithSurvey } from './stages'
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
