import { type BaseCheckpointSaver, END } from '@langchain/langgraph'
import { type GraphDefinition, type RunnableGraph, withRun } from '../graph'
import { criticise } from './critic'
import { deliver } from './deliver'
import { isFromTable, isRevision, reopen } from './earlier'
import { explainEnd } from './explain-end'
import { addRounds, addScope, fanOutOr, startWithSurvey } from './stages'
import { start } from './start'
import { searchGaps } from './supervisor/gap-search'
import { writeDraft } from './writer/write'

export const graph: GraphDefinition<'research'> = { version: 1, build, start, branchesFrom: 'reviewBrief', explainEnd }

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  const opening = startWithSurvey().addNode('reopen', withRun(reopen))
  return addRounds(addScope(opening, 'readSources'), 'write')
    .addNode('write', withRun(writeDraft))
    .addNode('critique', withRun(criticise))
    .addNode('searchGaps', withRun(searchGaps))
    .addNode('deliver', withRun(deliver))

    .addConditionalEdges(
      'survey',
      withRun((_, run) => (isRevision(run) || isFromTable(run) ? 'reopen' : 'clarify')),
      ['clarify', 'reopen'],
    )
    .addEdge('reopen', 'write')
    .addConditionalEdges('write', ({ next }) => next, ['critique', 'deliver'])
    .addConditionalEdges('critique', ({ next }) => next, { revise: 'searchGaps', deliver: 'deliver' })
    .addConditionalEdges('searchGaps', fanOutOr('write'), ['research', 'write'])
    .addEdge('deliver', END)
    .compile({ checkpointer })
}
