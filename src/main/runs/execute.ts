import { isDeepStrictEqual } from 'node:util'
import { Command, type BaseCheckpointSaver } from '@langchain/langgraph'
import { z } from 'zod'
import { promptSchema, type Prompt, type Reply } from '@shared/runs/prompts'
import { configFor } from '../agent/graph'
import { loadGraph } from '../workflows/load'
import { createRunContext } from './context/run-context'
import type { AttemptOutcome } from './runner'
import type { RunScope } from './scope'

/** Far more than any graph takes between two prompts; its own caps are what end a run. */
export const STEP_LIMIT = 500

const endStateSchema = z.object({ shortfalls: z.array(z.string()) })

/**
 * Runs the graph from its checkpoint until it ends or needs the user. Starting, answering and recovering from a crash
 * are all this loop: a reply is taken from the event log, so one given just before a crash still counts.
 */
export async function execute(scope: RunScope, checkpointer: BaseCheckpointSaver): Promise<AttemptOutcome> {
  const graph = (await loadGraph(scope.kind)).build(checkpointer)
  const config = {
    configurable: { thread_id: scope.runId, ...configFor(createRunContext(scope)) },
    signal: scope.signal,
    durability: 'sync',
    recursionLimit: STEP_LIMIT,
  } as const

  const isNew = (await graph.getState(config)).createdAt === undefined
  if (isNew) await scope.library.renewSourcesOf(scope)
  await graph.invoke(isNew ? {} : null, config)
  for (;;) {
    const state = await graph.getState(config)
    const [pending] = state.tasks.flatMap((task) => task.interrupts)
    if (!pending) return outcomeAtEnd(state.values)
    const prompt = promptSchema.parse(pending.value)
    const reply = replyTo(prompt, scope)
    if (reply === null) return { status: 'waiting', prompt }
    await graph.invoke(new Command({ resume: reply }), config)
  }
}

export function outcomeAtEnd(state: unknown): AttemptOutcome {
  return { status: endStateSchema.parse(state).shortfalls.length === 0 ? 'completed' : 'partial' }
}

function replyTo(prompt: Prompt, { log, runId }: RunScope): Reply | null {
  const entries = log.viewOf(runId).timeline.filter((entry) => entry.type === 'prompt')
  const entry = entries.findLast(({ prompt: { id } }) => id === prompt.id)
  // A run that was started again may come to another tool call under the same id.
  return prompt.kind === 'tool' && !isDeepStrictEqual(entry?.prompt, prompt) ? null : (entry?.reply ?? null)
}
