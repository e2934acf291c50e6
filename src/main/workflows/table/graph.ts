import { END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import type { RunView } from '@shared/runs/view'
import { describeSize, tableOf } from '@shared/table/view'
import { NO_CONTEXT, withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { checkEarlier } from '../../graphs/table/check'
import { deliver } from '../../graphs/table/deliver'
import { layOut } from '../../graphs/table/layout'
import { reviewColumns } from '../../graphs/table/review'
import { start } from '../../graphs/table/start'
import { survey } from '../../graphs/table/survey'
import { fill } from './fill'
import { proposeColumns } from './propose'
import { TableAnnotation } from './state'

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
