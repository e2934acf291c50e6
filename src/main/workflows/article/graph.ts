import { END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import type { RunContext } from '../../agent/context'
import { NO_CONTEXT, withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { clip } from '../../agent/prompting'
import { basisInReport } from '../../agent/start'
import { gather } from '../../graphs/article/researcher'
import { handOff } from '../../graphs/article/supervisor'
import { takeLateMessages } from '../../graphs/research/late-messages'
import { deliverDraft } from '../research/deliver'
import { edit } from './editor'
import { optimise } from './seo'
import { ArticleAnnotation, type ArticleState, type ArticleUpdate } from './state'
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
    .addNode('deliver', withRun(deliverOrGoOn))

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
    .addConditionalEdges(
      'deliver',
      withRun((_, run) => (run.view().report ? END : 'supervisor')),
      ['supervisor', END],
    )
    .compile({ checkpointer })
}

async function deliverOrGoOn(state: ArticleState, run: RunContext): Promise<ArticleUpdate> {
  const { progress, seo, steering } = state
  const late = progress.draft !== null && run.hasModel ? takeLateMessages(state, run) : null
  if (!late) return deliverDraft(state, run, (progress.edit ?? progress.draft ?? 0) - 1, seo ?? undefined)
  const demand = clip(late.steering.slice(steering.length).join('\n'), 500)
  return { ...late, demand, progress: { ...progress, hasLateMessage: true, hasSeo: false } }
}
