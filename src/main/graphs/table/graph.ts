import { type BaseCheckpointSaver, END, START, StateGraph } from '@langchain/langgraph'
import type { RunView } from '@shared/run-view'
import { describeSize, tableOf } from '@shared/table/view'
import { type GraphDefinition, NO_CONTEXT, type RunnableGraph, withRun } from '../graph'
import { checkEarlier } from './check'
import { deliver } from './deliver'
import { fill } from './fill'
import { layOut } from './layout'
import { proposeColumns } from './propose'
import { reviewColumns } from './review'
import { start } from './start'
import { TableAnnotation } from './state'
import { survey } from './survey'

export const graph: GraphDefinition<'table'> = { version: 1, build, start, explainEnd }

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(TableAnnotation, NO_CONTEXT)
    .addNode('survey', withRun(survey))
    .addNode('proposeColumns', withRun(proposeColumns))
    .addNode('reviewColumns', withRun(reviewColumns))
    .addNode('layOut', withRun(layOut))
    .addNode('checkEarlier', withRun(checkEarlier))
    .addNode('fill', withRun(fill))
    .addNode('deliver', withRun(deliver))

    .addEdge(START, 'survey')
    .addEdge('survey', 'proposeColumns')
    .addEdge('proposeColumns', 'reviewColumns')
    .addConditionalEdges('reviewColumns', ({ isApproved }) => (isApproved ? 'layOut' : 'proposeColumns'), [
      'layOut',
      'proposeColumns',
    ])
    .addEdge('layOut', 'checkEarlier')
    .addEdge('checkEarlier', 'fill')
    .addEdge('fill', 'deliver')
    .addEdge('deliver', END)
    .compile({ checkpointer })
}

function explainEnd(view: RunView): string[] {
  const table = tableOf(view.table)
  return table ? [`It came to the last of its rows: ${describeSize(table)}.`] : []
}
