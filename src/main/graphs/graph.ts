import type {
  BaseCheckpointSaver,
  Command,
  LangGraphRunnableConfig,
  PregelOptions,
  StateSnapshot,
} from '@langchain/langgraph'
import type { RunView } from '@shared/run-view'
import type { RunContext } from './context'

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

export interface GraphDefinition {
  /** Raise it when a checkpoint of the old graph could not continue in the new one. */
  version: number
  /** Its state has `shortfalls`: a run that ends with any is `partial`. */
  build: (checkpointer?: BaseCheckpointSaver) => RunnableGraph
  /** A branch may start at this node, or anywhere after it. */
  branchesFrom?: string
  /** For the inspector: the decisions that ended a finished run. */
  explainEnd: (view: RunView) => string[]
}

/** The part of a config that ties a graph to one run. A function, so that nothing tries to serialise what it holds. */
export function configFor(run: RunContext): { run: () => RunContext } {
  return { run: () => run }
}

/** A node that needs its run. Graphs hold none themselves, so building one starts nothing. */
export function withRun<State, Update>(
  node: (state: State, run: RunContext) => Update,
): (state: State, config: LangGraphRunnableConfig) => Update {
  return (state, { configurable }) => node(state, (configurable as ReturnType<typeof configFor>).run())
}
