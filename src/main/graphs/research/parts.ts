import { END } from '@langchain/langgraph'
import type { Route } from '../../agent/assignment'
import { withRun, type RunnableGraph } from '../../agent/graph'
import { deliver } from '../../workflows/research/deliver'
import { addResearchers, addRounds, addScope, startWithSurvey, type Stages } from '../../workflows/research/stages'
import { assignOne } from '../../workflows/research/supervisor/supervise'

/** The research graph as far as its approved brief. */
export function buildScope(): RunnableGraph {
  return addScope(startWithSurvey(), END).addEdge('survey', 'clarify').compile()
}

/** The rounds of research on a brief that is given as input. */
export function buildSupervisor(): RunnableGraph {
  return deliveringQuotes(addRounds(startWithSurvey(), 'deliver'))
}

/** One researcher, on the goal of a brief that is given as input. */
export function buildResearcher(route: Route): RunnableGraph {
  const graph = addResearchers(startWithSurvey(), 'assign', (state, run) => assignOne(route, state, run), 'deliver')
  return deliveringQuotes(graph.addEdge('research', 'deliver'))
}

/** With no writer before it, `deliver` gives the evidence itself. */
function deliveringQuotes(graph: Stages): RunnableGraph {
  return graph.addNode('deliver', withRun(deliver)).addEdge('survey', 'readSources').addEdge('deliver', END).compile()
}
