import { END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import { EXITS } from '@shared/ask/kind'
import type { RunContext } from '../../agent/context'
import { NO_CONTEXT, withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { agent, conclude } from './agent'
import { answer } from './answer'
import { recall } from './memory'
import { AskAnnotation, nextCallOf, type AskState, type AskUpdate } from './state'
import { approve, callTool, explainError } from './tools'

type Node = 'agent' | 'tools' | 'approve' | 'toolError' | 'conclude' | 'deliver'

/** Every route of a turn. */
function nextNode(state: AskState): Node {
  if (state.failure) return 'toolError'
  if (nextCallOf(state)) return state.approval.isWanted ? 'approve' : 'tools'
  if (state.exit === null) return 'agent'
  return state.exit === 'answered' || state.exit === 'no-model' ? 'deliver' : 'conclude'
}

export const graph: GraphDefinition<'ask'> = {
  version: 2,
  build,
  // A model may answer from the conversation, or with the user's tools.
  start: (usual, { runs }) => ({
    ...usual,
    needsNoSource: runs.length > 0 || (usual.folder === null && usual.added.length === 0),
  }),
  explainEnd: ({ turn }) => (turn ? [`Exit: ${EXITS[turn.exit]}.`] : []),
}

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(AskAnnotation, NO_CONTEXT)
    .addNode(...traced('recall', recall))
    .addNode(...traced('agent', agent))
    .addNode(...traced('tools', callTool))
    .addNode(...traced('approve', approve))
    .addNode(...traced('toolError', explainError))
    .addNode(...traced('conclude', conclude))
    .addNode(...traced('deliver', answer))

    .addEdge(START, 'recall')
    .addConditionalEdges('recall', nextNode, ['agent', 'deliver'])
    .addConditionalEdges('agent', nextNode, ['tools', 'conclude', 'deliver'])
    .addConditionalEdges('tools', nextNode, ['agent', 'tools', 'approve', 'toolError', 'conclude'])
    .addConditionalEdges('approve', nextNode, ['tools', 'toolError'])
    .addConditionalEdges('toolError', nextNode, ['agent', 'tools', 'conclude'])
    .addEdge('conclude', 'deliver')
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
