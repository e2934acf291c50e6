import { type BaseCheckpointSaver, END, START, StateGraph } from '@langchain/langgraph'
import { summariseRefresh } from '@shared/refresh/schema'
import { type GraphDefinition, NO_CONTEXT, type RunnableGraph, withRun } from '../graph'
import { compare } from './compare'
import { matchSources } from './match-sources'
import { reread } from './reread'
import { searchAgain } from './search-again'
import { start } from './start'
import { RefreshAnnotation } from './state'

export const graph: GraphDefinition<'refresh'> = {
  version: 1,
  build,
  start,
  explainEnd: ({ refresh }) => (refresh ? [summariseRefresh(refresh)] : []),
}

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(RefreshAnnotation, NO_CONTEXT)
    .addNode('reread', withRun(reread))
    .addNode('searchAgain', withRun(searchAgain))
    .addNode('matchSources', withRun(matchSources))
    .addNode('compare', withRun(compare))

    .addEdge(START, 'reread')
    .addEdge('reread', 'searchAgain')
    .addEdge('searchAgain', 'matchSources')
    .addEdge('matchSources', 'compare')
    .addEdge('compare', END)
    .compile({ checkpointer })
}
