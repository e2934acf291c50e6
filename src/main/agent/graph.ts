import type { BaseCheckpointSaver, Command, LangGraphRunnableConfig, PregelOptions, StateSnapshot } from '@langchain/langgraph'
import { z } from 'zod'
import type { Input } from '@shared/contract/ipc'
import type { Prompt, Reply } from '@shared/runs/prompts'
import type { RunKind, TaskOf } from '@shared/runs/tasks'
import type { RunView } from '@shared/runs/view'
import type { RunContext } from './context'
import type { Earlier, Start } from './start'

type Config = Pick<PregelOptions<never, never>, 'configurable' | 'signal' | 'durability' | 'recursionLimit'>

/** As much of a compiled graph as driving and inspecting one takes. */
export interface RunnableGraph {
  getState(config: Config): Promise<StateSnapshot>
  getStateHistory(config: Config): AsyncIterable<StateSnapshot>
  getGraphAsync(): Promise<{
    nodes: Record<string, { id: string }>
    edges: { source: string; target: string; conditional?: boolean }[]
  }>
  invoke(input: Record<string, unknown> | Command<unknown, never, never> | null, config: Config): Promise<unknown>
}

/** What `graph.ts` in the folder of a kind exports as `graph`. */
export interface GraphDefinition<Kind extends RunKind = RunKind> {
  /** Raise it when a checkpoint of the old graph could not continue in the new one. */
  version: number
  /** Its state has `shortfalls`: a run that ends with any is `partial`. */
  build: (checkpointer?: BaseCheckpointSaver) => RunnableGraph
  /** Changes how its runs begin, or refuses a request with a `UserError`. */
  start?: (usual: Start<TaskOf<Kind>>, earlier: Earlier, request: Input<'run'>) => Start | Promise<Start>
  /** A branch may start at this node, or anywhere after it. */
  branchesFrom?: string
  /** For the inspector: the decisions that ended a finished run. */
  explainEnd?: (view: RunView) => string[]
}

/**
 * A caller has nothing to configure. Saying so gives a graph a schema, without which LangGraph's server would look for
 * one by compiling our source, fail, and leave Studio unable to open the subgraph.
 */
export const NO_CONTEXT = z.object({})

/** The part of a config that ties a graph to one run. Functions, so that nothing tries to serialise what they hold. */
export interface RunConfig {
  run: () => RunContext
  /** For a driver that learns of a reply only when the graph takes it. It may be told of one several times. */
  onReply?: (prompt: Prompt, reply: Reply) => void
}

export function configFor(run: RunContext, onReply?: RunConfig['onReply']): RunConfig {
  return { run: () => run, onReply }
}

/** A node that needs its run. Graphs hold none themselves, so building one starts nothing. */
export function withRun<State, Update>(
  node: (state: State, run: RunContext) => Update,
): (state: State, config: LangGraphRunnableConfig) => Update {
  return (state, { configurable }) => node(state, (configurable as RunConfig).run())
}
