import { z } from 'zod'
import { countOf } from '../format/words'
import { defineKind } from '../runs/kind'

export const askKind = defineKind({
  label: 'Ask',
  meaning: 'A quick, cited answer, without a full run.',
  working: 'Answering',
  worked: 'answered',
  noun: 'answer',
  isTurn: true,
  task: z.object({
    kind: z.literal('ask'),
    /** Somebody is there to approve a tool call. Otherwise only the tools that may run unasked are offered. */
    isAttended: z.boolean(),
    /** Words from the user's documents may appear in web queries. */
    shareDocuments: z.boolean(),
  }),
})

export const MOST_TOOL_CALLS = 20

const toolErrorSchema = z.object({
  tool: z.string(),
  kind: z.enum(['invalid-input', 'unknown-tool', 'failed', 'declined']),
  /** What the model passed, as it passed it. */
  input: z.string(),
  /** For the user. */
  message: z.string(),
})
export type ToolError = z.infer<typeof toolErrorSchema>

/** How one turn of Ask went. */
export const turnSchema = z.object({
  /** In the order in which they ran. */
  nodes: z.array(z.string()),
  toolCalls: z.array(z.object({ tool: z.string(), input: z.string(), ok: z.boolean() })),
  errors: z.array(toolErrorSchema),
  /** Attempts at a model call that failed. */
  retries: z.int().nonnegative(),
  exit: z.enum(['answered', 'tool-limit', 'model-failed', 'no-model']),
  /** What stands in for the thread's first `turns` turns, which the model is no longer shown. */
  memory: z.object({ turns: z.int().nonnegative(), summary: z.string() }),
})
export type Turn = z.infer<typeof turnSchema>

export const EXITS: Record<Turn['exit'], string> = {
  answered: 'answered',
  'tool-limit': 'stopped at its limit',
  'model-failed': 'the model failed',
  'no-model': 'answered without a model',
}

/** "6 nodes · 2 tool calls (1 failed) · 0 retries · answered". */
export function describeTurn({ nodes, toolCalls, errors, retries, exit }: Turn): string {
  const calls = `${countOf(toolCalls.length, 'tool call')}${errors.length > 0 ? ` (${errors.length} failed)` : ''}`
  return [countOf(nodes.length, 'node'), calls, countOf(retries, 'retry', 'retries'), EXITS[exit]].join(' · ')
}
