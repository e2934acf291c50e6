import { END, Send, START, StateGraph } from '@langchain/langgraph'
import type { Route } from '../../agent/assignment'
import { NO_CONTEXT, withRun, type RunnableGraph } from '../../agent/graph'
import { research } from '../../steps/researcher/research'
import { deliver } from './deliver'
import { awaitClarification, clarify, reviewBrief, writeBrief } from './scoping'
import { readSources, survey } from './sources'
import { ResearchAnnotation, type ResearchState, type ResearchUpdate } from './state'
import { assignOne, supervise } from './supervisor/supervise'

/** Stages name each other's nodes, so a wrong name is found by `compile` and not by the compiler. */
type Stages = StateGraph<typeof ResearchAnnotation.spec, ResearchState, ResearchUpdate, string>

type Next = 'readSources' | 'write' | 'deliver' | typeof END

/** Every research graph starts at `survey`. */
export function startWithSurvey(): Stages {
  const graph: Stages = new StateGraph(ResearchAnnotation, NO_CONTEXT)
  return graph.addNode('survey', withRun(survey)).addEdge(START, 'survey')
}

/** From `clarify` to an approved brief. */
export function addScope(graph: Stages, next: Next): Stages {
  return graph
    .addNode('clarify', withRun(clarify))
    .addNode('awaitClarification', awaitClarification)
    .addNode('writeBrief', withRun(writeBrief))
    .addNode('reviewBrief', withRun(reviewBrief))
    .addEdge('clarify', 'awaitClarification')
    .addEdge('awaitClarification', 'writeBrief')
    .addEdge('writeBrief', 'reviewBrief')
    .addConditionalEdges('reviewBrief', ({ isApproved }) => (isApproved ? next : 'writeBrief'), [next, 'writeBrief'])
}

/** From `readSources` through a planning node to the researchers that it assigns. With none, goes on to `next`. */
function addResearchers(
  graph: Stages,
  planner: string,
  plan: Parameters<typeof withRun<ResearchState, ResearchUpdate | Promise<ResearchUpdate>>>[0],
  next: Next,
): Stages {
  return graph
    .addNode('readSources', withRun(readSources))
    .addNode(planner, withRun(plan))
    .addNode('research', withRun(research))
    .addEdge('readSources', planner)
    .addConditionalEdges(planner, fanOutOr(next), ['research', next])
}

/** Researchers under the supervisor, round after round. Those that a draft's gaps sent out go straight to `next`. */
export function addRounds(graph: Stages, next: Next): Stages {
  return addResearchers(graph, 'supervise', supervise, next).addConditionalEdges(
    'research',
    ({ drafts }) => (drafts.length === 0 ? 'supervise' : next),
    ['supervise', next],
  )
}

export function fanOutOr(next: Next): (state: ResearchState) => Send[] | Next {
  return ({ assignments }) =>
    assignments.length === 0 ? next : assignments.map((assignment) => new Send('research', assignment))
}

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
