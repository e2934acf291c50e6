import { Send, START, StateGraph, type END } from '@langchain/langgraph'
import { NO_CONTEXT, withRun } from '../../agent/graph'
import { awaitClarification, clarify } from '../../graphs/research/clarify'
import { research } from '../../steps/researcher/research'
import { reviewBrief, writeBrief } from './scoping'
import { readSources, survey } from './sources'
import { ResearchAnnotation, type ResearchState, type ResearchUpdate } from './state'
import { supervise } from './supervisor/supervise'

/** Stages name each other's nodes, so a wrong name is found by `compile` and not by the compiler. */
export type Stages = StateGraph<typeof ResearchAnnotation.spec, ResearchState, ResearchUpdate, string>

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
export function addResearchers(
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
