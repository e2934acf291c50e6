import { type BaseCheckpointSaver, END, Send, START, StateGraph } from '@langchain/langgraph'
import { type GraphDefinition, type RunnableGraph, withRun } from '../graph'
import { reviewBrief, writeBrief } from './brief'
import { awaitClarification, clarify } from './clarify'
import { criticise } from './critic'
import { deliver } from './deliver'
import { isRevision, reopen } from './earlier'
import { explainEnd } from './explain-end'
import { research } from './researcher/research'
import { readSources, survey } from './sources'
import { ResearchAnnotation, type ResearchState } from './state'
import { searchGaps } from './supervisor/gap-search'
import { supervise } from './supervisor/supervise'
import { writeDraft } from './writer/write'

export const researchGraph: GraphDefinition = { version: 1, build, branchesFrom: 'reviewBrief', explainEnd }

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(ResearchAnnotation)
    .addNode(
      'survey',
      withRun((_, run) => survey(run)),
    )
    .addNode(
      'reopen',
      withRun((_, run) => reopen(run)),
    )
    .addNode('clarify', withRun(clarify))
    .addNode('awaitClarification', awaitClarification)
    .addNode('writeBrief', withRun(writeBrief))
    .addNode('reviewBrief', withRun(reviewBrief))
    .addNode('readSources', withRun(readSources))
    .addNode('supervise', withRun(supervise))
    .addNode('research', withRun(research))
    .addNode('write', withRun(writeDraft))
    .addNode('critique', withRun(criticise))
    .addNode('searchGaps', withRun(searchGaps))
    .addNode('deliver', withRun(deliver))

    .addEdge(START, 'survey')
    .addConditionalEdges(
      'survey',
      withRun((_, run) => (isRevision(run) ? 'reopen' : 'clarify')),
      ['clarify', 'reopen'],
    )
    .addEdge('reopen', 'write')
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
