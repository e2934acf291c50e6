import { type BaseCheckpointSaver, END, Send, START, StateGraph } from '@langchain/langgraph'
import type { RunContext } from '../context'
import type { RunnableGraph } from '../graph'
import { reviewBrief, writeBrief } from './brief'
import { awaitClarification, clarify } from './clarify'
import { criticise } from './critic'
import { deliver } from './deliver'
import { research } from './researcher/research'
import { readSources, survey } from './sources'
import { type Assignment, ResearchAnnotation, type ResearchState } from './state'
import { searchGaps } from './supervisor/gap-search'
import { supervise } from './supervisor/supervise'
import { writeDraft } from './writer/write'

/** Raise the version when a checkpoint of the old graph could not continue in the new one. */
export const RESEARCH_GRAPH = { name: 'research', version: 1 }

export function buildResearchGraph(run: RunContext, checkpointer: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(ResearchAnnotation)
    .addNode('survey', () => survey(run))
    .addNode('clarify', (state) => clarify(state, run))
    .addNode('awaitClarification', awaitClarification)
    .addNode('writeBrief', (state) => writeBrief(state, run))
    .addNode('reviewBrief', (state) => reviewBrief(state, run))
    .addNode('readSources', (state) => readSources(state, run))
    .addNode('supervise', (state) => supervise(state, run))
    .addNode('research', (assignment: Assignment) => research(assignment, run))
    .addNode('write', (state) => writeDraft(state, run))
    .addNode('critique', (state) => criticise(state, run))
    .addNode('searchGaps', (state) => searchGaps(state, run))
    .addNode('deliver', (state) => deliver(state, run))

    .addEdge(START, 'survey')
    .addEdge('survey', 'clarify')
    .addEdge('clarify', 'awaitClarification')
    .addEdge('awaitClarification', 'writeBrief')
    .addEdge('writeBrief', 'reviewBrief')
    .addConditionalEdges('reviewBrief', ({ isApproved }) => (isApproved ? 'readSources' : 'writeBrief'), [
      'readSources',
      'writeBrief',
    ])
    .addEdge('readSources', 'supervise')
    .addConditionalEdges('supervise', fanOut, ['research', 'write'])
    .addConditionalEdges('research', ({ drafts }) => (drafts.length === 0 ? 'supervise' : 'write'), [
      'supervise',
      'write',
    ])
    .addConditionalEdges('write', ({ next }) => next, ['critique', 'deliver'])
    .addConditionalEdges('critique', ({ next }) => next, { revise: 'searchGaps', deliver: 'deliver' })
    .addConditionalEdges('searchGaps', fanOut, ['research', 'write'])
    .addEdge('deliver', END)
    .compile({ checkpointer })
}

function fanOut({ assignments }: ResearchState): Send[] | 'write' {
  return assignments.length === 0 ? 'write' : assignments.map((assignment) => new Send('research', assignment))
}
