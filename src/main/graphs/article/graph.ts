import { type BaseCheckpointSaver, END, START, StateGraph } from '@langchain/langgraph'
import { type GraphDefinition, NO_CONTEXT, type RunnableGraph, withRun } from '../graph'
import { deliverDraft } from '../research/deliver'
import { basisInReport } from '../start'
import { edit } from './editor'
import { gather } from './researcher'
import { optimise } from './seo'
import { ArticleAnnotation, type ArticleState } from './state'
import { handOff } from './supervisor'
import { write } from './writer'

export const graph: GraphDefinition<'article'> = {
  version: 1,
  build,
  start: (usual, earlier) => (usual.task.fromReport ? { ...usual, basis: basisInReport(earlier, usual.reach) } : usual),
  branchesFrom: 'supervisor',
  explainEnd: ({ handoffs }) => handoffs.slice(-2).map(({ why }) => why),
}

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(ArticleAnnotation, NO_CONTEXT)
    .addNode('supervisor', withRun(handOff))
    .addNode('researcher', withRun(gather))
    .addNode('writer', withRun(write))
    .addNode('editor', withRun(edit))
    .addNode('optimise', withRun(optimise))
    .addNode(
      'deliver',
      withRun((state: ArticleState, run) =>
        deliverDraft(state, run, (state.progress.edit ?? state.progress.draft ?? 0) - 1, state.seo ?? undefined),
      ),
    )

    .addEdge(START, 'supervisor')
    .addConditionalEdges('supervisor', ({ handoffs }) => handoffs.at(-1)?.to ?? 'finish', {
      researcher: 'researcher',
      writer: 'writer',
      editor: 'editor',
      seo: 'optimise',
      finish: 'deliver',
    })
    .addEdge('researcher', 'supervisor')
    .addEdge('writer', 'supervisor')
    .addEdge('editor', 'supervisor')
    .addEdge('optimise', 'supervisor')
    .addEdge('deliver', END)
    .compile({ checkpointer })
}
