import { type BaseCheckpointSaver, END, START, StateGraph } from '@langchain/langgraph'
import type { RunContext } from '../context'
import type { RunnableGraph } from '../graph'
import { analyse } from './analyst/analyse'
import { reviewBrief, writeBrief } from './brief'
import { awaitClarification, clarify } from './clarify'
import { readFolder, survey } from './sources'
import { ResearchAnnotation } from './state'
import { writeReport } from './writer'

/** Raise the version when a checkpoint of the old graph could not continue in the new one. */
export const RESEARCH_GRAPH = { name: 'research', version: 1 }

export function buildResearchGraph(run: RunContext, checkpointer: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(ResearchAnnotation)
    .addNode('survey', () => survey(run))
    .addNode('clarify', (state) => clarify(state, run))
    .addNode('awaitClarification', awaitClarification)
    .addNode('writeBrief', (state) => writeBrief(state, run))
    .addNode('reviewBrief', reviewBrief)
    .addNode('readFolder', () => readFolder(run))
    .addNode('analyse', (state) => analyse(state, run))
    .addNode('writeReport', (state) => writeReport(state, run))
    .addEdge(START, 'survey')
    .addEdge('survey', 'clarify')
    .addEdge('clarify', 'awaitClarification')
    .addEdge('awaitClarification', 'writeBrief')
    .addEdge('writeBrief', 'reviewBrief')
    .addConditionalEdges('reviewBrief', ({ isApproved }) => (isApproved ? 'readFolder' : 'writeBrief'), [
      'readFolder',
      'writeBrief',
    ])
    .addEdge('readFolder', 'analyse')
    .addEdge('analyse', 'writeReport')
    .addEdge('writeReport', END)
    .compile({ checkpointer })
}
