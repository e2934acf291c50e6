import {
  Annotation,
  getConfig,
  interrupt,
  type BaseChannel,
  type BaseCheckpointSaver,
  type Command,
  type LangGraphRunnableConfig,
  type OverwriteValue,
  type PregelOptions,
  type StateSnapshot,
} from '@langchain/langgraph'
import { z } from 'zod'
import type { Input } from '@shared/contract/ipc'
import { REPLIES_TO, replySchema, type Prompt, type Reply } from '@shared/runs/prompts'
import type { RunKind, TaskOf } from '@shared/runs/tasks'
import type { RunView } from '@shared/runs/view'
import { ModelUnavailableError } from '../models/chat'
import { explainStorageFailure } from '../store/database'
import type { Branch, RunContext } from './context'
import { NO_SPEND, plus, type Spend } from './spend'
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
interface RunConfig {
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

type Channel<Value> = BaseChannel<Value, Value | OverwriteValue<Value>>

export function reduced<Value>(initial: Value, reducer: (current: Value, update: Value) => Value): Channel<Value> {
  return Annotation<Value>({ reducer, default: () => initial })
}

export function latest<Value>(initial: Value): Channel<Value> {
  return reduced(initial, (_, next) => next)
}

export function appended<Item>(): Channel<Item[]> {
  return reduced<Item[]>([], (all, more) => [...all, ...more])
}

/** What the state of every graph has. */
export const OUTCOME: { spent: Channel<Spend>; notes: Channel<string[]>; shortfalls: Channel<string[]> } = {
  spent: reduced(NO_SPEND, plus),
  /** What the reader should know, though nothing failed. */
  notes: appended<string>(),
  /** Whatever failed, or a fallback stood in for. A run with any ends as `partial`. */
  shortfalls: reduced<string[]>([], (all, more) => [...new Set([...all, ...more])].toSorted()),
}

/**
 * Parks the run until the user replies. The node then runs again from its top, so it must do nothing before this.
 * LangGraph keeps a resume value for good, so an unusable one is answered by asking again, with the `problem`.
 */
export function askUser(prompt: Prompt): Reply {
  let read = readReply(prompt, interrupt(prompt))
  while ('problem' in read) read = readReply(prompt, interrupt({ ...prompt, ...read }))
  const { onReply } = getConfig().configurable as RunConfig
  onReply?.(prompt, read)
  return read
}

function readReply(prompt: Prompt, value: unknown): Reply | { problem: string } {
  const kinds = REPLIES_TO[prompt.kind]
  const given = z.looseObject({ kind: z.enum(kinds) }).safeParse(value).data
  if (!given) return { problem: `Reply with an object whose "kind" is "${kinds.join('" or "')}".` }
  const reply = replySchema.safeParse({ ...unchangedIn(prompt), ...given })
  return reply.success ? reply.data : { problem: z.prettifyError(reply.error) }
}

/** What a reply that agrees need not repeat. */
function unchangedIn(prompt: Prompt): object {
  if (prompt.kind === 'columns') return { columns: prompt.columns }
  return prompt.kind === 'brief' ? { brief: prompt.brief, shareDocuments: false } : {}
}

/** Any other error costs only the researcher, the document or the call that met it, and is told as a shortfall. */
export function stopsRun(error: unknown, { signal }: RunContext): boolean {
  return signal.aborted || error instanceof ModelUnavailableError || Boolean(explainStorageFailure(error))
}

export function shortfallsOfCap(run: RunContext): string[] {
  return run.wasCapped() ? ['The work was cut short to stay within your cap.'] : []
}

const inboxSchema = z.object({ steering: z.array(z.string()), isHurried: z.boolean() })
type Inbox = z.infer<typeof inboxSchema>

/**
 * What the user has said during the run. Recorded, so that a replay sees no more than this pass did. `known` is what the
 * state already holds, which is more where a late message has brought the run back to a node.
 */
export async function readInbox(run: RunContext, branch: Branch, known: string[] = []): Promise<Inbox> {
  const { isHurried, steering } = await branch.record('inbox', null, inboxSchema, () => ({
    isHurried: run.view().isHurried,
    steering: steeringIn(run.view()),
  }))
  return { isHurried, steering: steering.length < known.length ? known : steering }
}

export function steeringIn({ timeline }: RunView): string[] {
  return timeline.flatMap((entry) => (entry.type === 'steering' ? entry.text : []))
}
