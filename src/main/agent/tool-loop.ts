import { z } from 'zod'
import { parseJsonReply, type ChatMessage, type ToolCall, type ToolSpec } from '../models/chat'
import { estimateInputTokens } from '../models/tokens'
import type { Asker } from './context'
import { clip, conversation, jsonShapeOf, roomFor, toolResultAsText } from './prompting'

const MAX_CALLS_A_TURN = 5
const TOO_MANY_CALLS = `Not run: make at most ${MAX_CALLS_A_TURN} calls a turn.`
const REPLY_TOKENS = 2_000
const LARGEST_RESULT_TOKENS = 2_600
const SMALLEST_RESULT_TOKENS = 80
/** With less room than this for a turn's results, they are better read in a new conversation. */
const ROOMY_RESULT_TOKENS = 1_500
/** Left for the messages that carry the results. */
const SLACK_TOKENS = 200

/** Words a result in at most so many tokens. A turn's tools work at once, but their results are worded in order. */
export type Wording = (tokens: number) => string

export interface Tool {
  spec: ToolSpec
  /** It brings passages, and so gets a share of the turn's room. */
  reads: boolean
  /** `id` is unique within the loop, and the same on a replay. */
  call(args: string, id: string): Promise<Wording | string>
}

export function defineTool<Args>(tool: {
  name: string
  description: string
  schema: z.ZodType<Args>
  reads?: boolean
  run(args: Args, id: string): Wording | string | Promise<Wording | string>
}): Tool {
  return {
    spec: { ...jsonShapeOf(tool.name, tool.schema), description: tool.description },
    reads: tool.reads ?? false,
    async call(text, id) {
      const args = parseArguments(text, tool.schema)
      return args.ok ? tool.run(args.value, id) : args.advice
    },
  }
}

interface ToolLoop {
  system: string
  task: string
  /** What the model gets to read before its first turn. */
  opening: Wording
  /** What the model has recorded so far, to open a new conversation with. Null if it has recorded nothing. */
  recap(): string | null
  tools: Tool[]
  maxTurns: number
  /** Tokens to leave, with one call, for whatever follows the loop. */
  reserve(): number
  shouldStop(): Promise<boolean>
}

export type LoopEnd =
  | { end: 'answered'; text: string }
  /** Out of turns, context or allowance, cut off, repeating itself, or told to stop. */
  | { end: 'capped' }
  /** A null `problem` means that there was no model to ask. */
  | { end: 'failed'; problem: string | null }

/**
 * Lets the model use the tools until it answers without one. A conversation only grows, since providers refuse edited
 * history and charge less for a repeated start. When one has filled its context or its allowance, a new one starts
 * from what the model has recorded.
 */
export async function runToolLoop(asker: Asker, loop: ToolLoop): Promise<LoopEnd> {
  const tools = loop.tools.map(({ spec }) => spec)
  /** What the context and the allowance leave for more text after these. */
  const roomAfter = (messages: ChatMessage[]): number =>
    Math.min(roomFor(asker, REPLY_TOKENS).input, asker.left().tokens - loop.reserve()) -
    estimateInputTokens({ messages, tools })
  // Passages that no turn can pay for are still worth showing to the call that follows the loop.
  const shareOf = (room: number, parts: number): number =>
    Math.max(SMALLEST_RESULT_TOKENS, Math.floor(Math.min(LARGEST_RESULT_TOKENS, room - SLACK_TOKENS) / parts))
  const opened = (text: string): ChatMessage[] => conversation(loop.system, `${loop.task}\n${text}`)

  const unopened = { messages: opened(''), tools }
  const firstRoom = Math.min(
    roomFor(asker, REPLY_TOKENS).input - estimateInputTokens(unopened),
    asker.left().tokens - loop.reserve(),
  )
  let messages = opened(loop.opening(shareOf(firstRoom, 1)))
  const exchanges = new Set<string>()

  for (let turn = 1; turn <= loop.maxTurns; turn++) {
    if (roomAfter(messages) < 0 || asker.left().calls < 2 || (await loop.shouldStop())) break
    const outcome = await asker.ask({ messages, tools, maxOutputTokens: roomFor(asker, REPLY_TOKENS).output })
    if (!outcome?.ok) return { end: 'failed', problem: outcome?.reason ?? null }
    const { text, toolCalls, echo, truncated } = outcome
    if (toolCalls.length === 0) return truncated ? { end: 'capped' } : { end: 'answered', text }

    const results = await Promise.all(
      toolCalls.map(async (call, index) =>
        index < MAX_CALLS_A_TURN ? dispatch(loop.tools, call, `${turn}.${index}`) : TOO_MANY_CALLS,
      ),
    )
    const grown: ChatMessage[] = [...messages, { role: 'assistant', text, toolCalls, echo }]
    const recap = roomAfter(grown) < ROOMY_RESULT_TOKENS ? loop.recap() : null
    const reading = toolCalls.slice(0, MAX_CALLS_A_TURN).filter((call) => toolFor(loop.tools, call)?.reads)
    const tokens = shareOf(roomAfter(recap === null ? grown : opened(recap)), Math.max(1, reading.length))
    const answered = toolCalls.map((call, index) => {
      const result = results[index] ?? ''
      return { call, text: clip(typeof result === 'string' ? result : result(tokens), tokens) }
    })
    if (recap === null) {
      messages = [...grown, ...answered.map(({ call, text }) => ({ role: 'tool' as const, toolCallId: call.id, text }))]
    } else {
      const read = answered.filter(({ call }) => reading.includes(call))
      messages = opened([recap, ...read.map(({ call, text }) => toolResultAsText(call, text))].join('\n'))
    }

    const exchangesBefore = exchanges.size
    for (const { call, text } of answered) exchanges.add(JSON.stringify([call.name, call.arguments, text]))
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

/** Reads what a model wrote for a tool's input. `advice` tells it what to mend. */
export function parseArguments<Value>(
  text: string,
  schema: z.ZodType<Value>,
): { ok: true; value: Value } | { ok: false; advice: string } {
  const parsed = schema.safeParse(parseJsonReply(text.trim() || '{}', z.looseObject({})))
  if (parsed.success) return { ok: true, value: parsed.data }
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`)
  return { ok: false, advice: `Invalid input (${faults.join('; ')}).` }
}
