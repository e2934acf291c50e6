import { END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import { countOf } from '@shared/format/words'
import { sentencesOf } from '@shared/report/reading'
import type { RunView } from '@shared/runs/view'
import { NO_CONTEXT, withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { deliver } from '../../graphs/audit/deliver'
import { start } from '../../graphs/audit/start'
import { check } from './check'
import { locate } from './locate'
import { readText } from './read'
import { AuditAnnotation } from './state'

export const graph: GraphDefinition<'audit'> = { version: 1, build, start, explainEnd }

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(AuditAnnotation, NO_CONTEXT)
    .addNode('readText', withRun(readText))
    .addNode('locate', withRun(locate))
    .addNode('check', withRun(check))
    .addNode('deliver', withRun(deliver))

    .addEdge(START, 'readText')
    .addEdge('readText', 'locate')
    .addEdge('locate', 'check')
    .addEdge('check', 'deliver')
    .addEdge('deliver', END)
    .compile({ checkpointer })
}

function explainEnd({ report }: RunView): string[] {
  const claims = sentencesOf(report?.blocks ?? []).filter(({ verdict }) => verdict !== null)
  return report ? [`It came to the end of the text, which has ${countOf(claims.length, 'claim')}.`] : []
}
