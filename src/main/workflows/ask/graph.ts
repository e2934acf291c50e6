import { END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import { EXITS } from '@shared/ask/kind'
import type { RunContext } from '../../agent/context'
import { NO_CONTEXT, withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { agent } from './agent'
import { answer } from './answer'
import { recall } from './recall'
import { AskAnnotation, type AskState, type AskUpdate } from './state'

export const graph: GraphDefinition<'ask'> = {
  version: 2,
  build,
  // A model may answer from the conversation, or with the user's tools.
  start: (usual, { runs }) => ({
    ...usual,
    needsNoSource: runs.length > 0 || (usual.sources.length === 0 && usual.added.length === 0),
  }),
  explainEnd: ({ turn }) => (turn ? [`Exit: ${EXITS[turn.exit]}.`] : []),
}

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(AskAnnotation, NO_CONTEXT)
    .addNode(...traced('recall', recall))
    .addNode(...traced('agent', agent))
    .addNode(...traced('deliver', answer))

    .addEdge(START, 'recall')
    .addConditionalEdges('recall', ({ exit }) => (exit === null ? 'agent' : 'deliver'), ['agent', 'deliver'])
    .addEdge('agent', 'deliver')
    .addEdge('deliver', END)
    .compile({ checkpointer })
}

/** A node that adds its name to the turn's path. */
function traced<Name extends string>(
  name: Name,
  node: (state: AskState, run: RunContext) => AskUpdate | Promise<AskUpdate>,
): [Name, ReturnType<typeof withRun<AskState, Promise<AskUpdate>>>] {
  return [name, withRun(async (state: AskState, run) => ({ ...(await node(state, run)), path: [name] }))]
}
