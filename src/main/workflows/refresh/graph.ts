import { END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import { summariseRefresh } from '@shared/refresh/schema'
import { NO_CONTEXT, withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { searchAgain } from '../../graphs/refresh/search-again'
import { start } from '../../graphs/refresh/start'
import { compare } from './compare'
import { matchSources } from './match-sources'
import { reread } from './reread'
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
