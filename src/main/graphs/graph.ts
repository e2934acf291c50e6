import type { Command, PregelOptions, StateSnapshot } from '@langchain/langgraph'

type Config = Pick<PregelOptions<never, never>, 'configurable' | 'signal' | 'durability' | 'recursionLimit'>

/** As much of a compiled graph as driving one takes. */
export interface RunnableGraph {
  getState(config: Config): Promise<StateSnapshot>
  invoke(input: Record<string, never> | Command<unknown, never, never> | null, config: Config): Promise<unknown>
}
