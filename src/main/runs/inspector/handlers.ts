import { z } from 'zod'
import type { Handlers, Output } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import type { RunStatus } from '@shared/runs/events'
import { isFinished, type RunView } from '@shared/runs/view'
import type { GraphDefinition } from '../../agent/graph'
import { chatOutcomeSchema, toolCallSchema } from '../../models/chat'
import { callAt, listCalls } from '../../store/runs/calls'
import { loadGraph } from '../../workflows/load'
import { runOf } from '../find'
import type { RunnerParts } from '../runner'
import { historyOf, type Moment } from './forking'

/** Recorded only so that a replay sees the same settings and messages. */
const BOOKKEEPING = new Set(['context', 'inbox', 'tools', 'tool-start', 'web-query', 'whole'])

const STANDING: Record<RunStatus, string> = {
  running: 'It is still running.',
  waiting: 'It is waiting for your answer.',
  interrupted: 'It stopped short, and can be resumed.',
  cancelled: 'You stopped it.',
  failed: 'It failed.',
  completed: 'It finished as planned.',
  partial: 'It finished, with some of the work undone.',
}

export function inspectorHandlers(parts: RunnerParts): Handlers<'inspectRun' | 'getCall' | 'getCheckpoint'> {
  const { db, log } = parts
  return {
    async inspectRun({ runId }) {
      const run = runOf(db, runId)
      const graph = await loadGraph(run.graph)
      const { nodes, edges } = await graph.build().getGraphAsync()
      const history = await historyOf(parts, run)
      const calls = listCalls(db, runId).map((call, index) => ({ ...call, index }))
      const checkpoints = history.map(({ id, state, next, mark, canFork }, position) => ({
        id,
        next,
        canFork,
        at: state.createdAt ?? '',
        calls: calls
          .slice(mark?.calls ?? (position === history.length - 1 ? 0 : Infinity), history[position + 1]?.mark?.calls)
          .filter(({ kind }) => !BOOKKEEPING.has(kind)),
      }))
      return {
        nodes: Object.keys(nodes),
        edges: edges.map(({ source, target }) => ({ source, target })),
        checkpoints,
        reasons: reasonsOf(graph, log.viewOf(runId), history.at(-1)),
      }
    },

    getCall({ runId, index }) {
      const call = callAt(db, runId, index)
      if (call) return describeExchange(call)
      throw new UserError('This call is no longer on record.')
    },

    async getCheckpoint({ runId, checkpointId }) {
      const graph = (await loadGraph(runOf(db, runId).graph)).build(await parts.checkpoints())
      const { values } = await graph.getState({ configurable: { thread_id: runId, checkpoint_id: checkpointId } })
      return Object.entries(z.record(z.string(), z.unknown()).parse(values)).map(([name, value]) => asJson(name, value))
    },
  }
}

function reasonsOf({ explainEnd }: GraphDefinition, view: RunView, last: Moment | undefined): string[] {
  const standing = [STANDING[view.status], ...(view.problem ? [view.problem.message] : [])]
  if (!isFinished(view.status)) return standing
  const shortfalls = z.object({ shortfalls: z.array(z.string()) }).safeParse(last?.state.values).data?.shortfalls
  return [...standing, ...(explainEnd?.(view) ?? []), ...(shortfalls ?? [])]
}

type Passage = Output<'getCall'>['request'][number]

const requestSchema = z.object({
  messages: z.array(z.object({ role: z.string(), text: z.string(), toolCalls: z.array(toolCallSchema).default([]) })),
  tools: z.array(z.unknown()).optional(),
  json: z.unknown().optional(),
})

/** A recorded call as a person would read it. */
function describeExchange(call: { kind: string; request: unknown; result: unknown }): Output<'getCall'> {
  if (call.kind !== 'model')
    return { request: [asJson('Request', call.request)], reply: [asJson('Result', call.result)] }
  const { messages, tools, json } = requestSchema.parse(call.request)
  const outcome = chatOutcomeSchema.parse(call.result)
  return {
    request: [
      ...messages.flatMap((message) => said(message.role, message)),
      ...(tools ? [asJson('tools', tools)] : []),
      ...(json ? [asJson('reply format', json)] : []),
    ],
    reply: outcome.ok ? said('assistant', outcome) : [{ label: 'failed', text: outcome.reason }],
  }
}

function asJson(label: string, value: unknown): Passage {
  return { label, text: JSON.stringify(value, null, 2) ?? 'null' }
}

function said(role: string, message: { text: string; toolCalls: z.infer<typeof toolCallSchema>[] }): Passage[] {
  return [
    ...(message.text === '' ? [] : [{ label: role, text: message.text }]),
    ...message.toolCalls.map((call) => ({ label: `${role} calls ${call.name}`, text: call.arguments })),
  ]
}
