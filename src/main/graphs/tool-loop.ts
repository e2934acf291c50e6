import type { z } from 'zod'
import type { ChatMessage, ToolCall, ToolSpec } from '../models/chat'
import { estimateInputTokens } from '../models/tokens'
import type { Asker } from './context'
import { clip, conversation, jsonShapeOf, roomFor } from './prompting'
import { parseArguments } from './tool-arguments'

const MAX_CALLS_A_TURN = 5
const REPLY_TOKENS = 2_000
const LARGEST_RESULT_TOKENS = 2_600
const SMALLEST_RESULT_TOKENS = 80
/** A reply's prose is only ever a remark between tool calls. */
const REMARK_TOKENS = 200
const PUT_AWAY = '(These passages have been put away.)'

/** Words a result in at most so many tokens. A turn's tools work at once, but their results are worded in order. */
export type Wording = (tokens: number) => string

export interface Tool {
  spec: ToolSpec
  /** `reads` brings passages. `digests` shows that the model is done with those that it has seen. */
  effect: 'reads' | 'digests' | null
  /** `id` is unique within the loop, and the same on a replay. */
  call(args: string, id: string): Promise<Wording | string>
}

export function defineTool<Args>(tool: {
  name: string
  description: string
  schema: z.ZodType<Args>
  effect?: Tool['effect']
  run(args: Args, id: string): Wording | string | Promise<Wording | string>
}): Tool {
  return {
    spec: { ...jsonShapeOf(tool.name, tool.schema), description: tool.description },
    effect: tool.effect ?? null,
    async call(text, id) {
      const args = parseArguments(text, tool.schema)
      return args.ok ? tool.run(args.value, id) : args.advice
    },
  }
}

export interface ToolLoop {
  system: string
  task: string
  /** What the model gets to read before its first turn. */
  opening: Wording
  tools: Tool[]
  maxTurns: number
  /** Tokens to leave, with one call, for whatever follows the loop. */
  reserve(): number
  shouldStop(): Promise<boolean>
}

export type LoopEnd =
  | { end: 'answered'; text: string }
  /** Out of turns, context or allowance, repeating itself, or told to stop. */
  | { end: 'capped' }
  /** A null `problem` means that there was no model to ask. */
  | { end: 'failed'; problem: string | null }

/**
 * Lets the model use the tools until it answers without one. Passages that it has digested leave the conversation,
 * so that a turn costs about the same however many came before it.
 */
export async function runToolLoop(asker: Asker, loop: ToolLoop): Promise<LoopEnd> {
  const tools = loop.tools.map(({ spec }) => spec)
  const messages = conversation(loop.system, loop.task)
  const room = (): number => roomFor(asker, REPLY_TOKENS).input - estimateInputTokens({ messages, tools })
  // Passages that no turn can pay for are still worth showing to the call that follows the loop.
  const shareOf = (parts: number): number => {
    const affordable = Math.max(Math.min(room(), asker.left().tokens - loop.reserve()), 0)
    return Math.max(
      SMALLEST_RESULT_TOKENS,
      Math.floor(Math.min(LARGEST_RESULT_TOKENS, affordable - REMARK_TOKENS) / parts),
    )
  }
  messages[1] = { role: 'user', text: `${loop.task}\n${loop.opening(shareOf(1))}` }
  const undigested = new Map<number, ChatMessage>([[1, { role: 'user', text: `${loop.task}\n${PUT_AWAY}` }]])

  const exchanges = new Set<string>()

  for (let turn = 1; turn <= loop.maxTurns; turn++) {
    const afterwards = asker.left().tokens - estimateInputTokens({ messages, tools })
    if (room() < 0 || afterwards < loop.reserve() || asker.left().calls < 2 || (await loop.shouldStop())) break
    const outcome = await asker.ask({
      messages: [...messages],
      tools,
      maxOutputTokens: roomFor(asker, REPLY_TOKENS).output,
    })
    if (!outcome?.ok) return { end: 'failed', problem: outcome?.reason ?? null }
    if (outcome.toolCalls.length === 0) return { end: 'answered', text: outcome.text }

    const calls = outcome.toolCalls.slice(0, MAX_CALLS_A_TURN)
    const effectOf = (call: ToolCall): Tool['effect'] => toolFor(loop.tools, call)?.effect ?? null
    const results = await Promise.all(calls.map((call, index) => dispatch(loop.tools, call, `${turn}.${index}`)))
    if (calls.some((call) => effectOf(call) === 'digests')) {
      for (const [index, replacement] of undigested) messages[index] = replacement
      undigested.clear()
    }
    messages.push({ role: 'assistant', text: clip(outcome.text, REMARK_TOKENS), toolCalls: calls })
    const tokens = shareOf(Math.max(1, calls.filter((call) => effectOf(call) === 'reads').length))
    const exchangesBefore = exchanges.size
    for (const [index, call] of calls.entries()) {
      const result = results[index] ?? ''
      const text = clip(typeof result === 'string' ? result : result(tokens), tokens)
      if (effectOf(call) === 'reads')
        undigested.set(messages.length, { role: 'tool', toolCallId: call.id, text: PUT_AWAY })
      messages.push({ role: 'tool', toolCallId: call.id, text })
      exchanges.add(JSON.stringify([call.name, call.arguments, text]))
    }
    // The same calls with the same results: the model is going round in circles.
    if (exchanges.size === exchangesBefore) break
  }
  return { end: 'capped' }
}

function toolFor(tools: Tool[], call: ToolCall): Tool | undefined {
  return tools.find(({ spec }) => spec.name === call.name)
}

async function dispatch(tools: Tool[], call: ToolCall, id: string): Promise<Wording | string> {
  const names = tools.map(({ spec }) => spec.name).join(', ')
  return toolFor(tools, call)?.call(call.arguments, id) ?? `There is no such tool. Use ${names}.`
}
