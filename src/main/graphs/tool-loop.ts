import { z } from 'zod'
import type { ChatMessage, ToolCall, ToolSpec } from '../models/chat'
import { parseJsonReply } from '../models/reply-text'
import { estimateInputTokens } from '../models/tokens'
import type { Branch } from './context'
import { clip, jsonShapeOf } from './prompting'

const MAX_CALLS_A_TURN = 6
const LARGEST_RESULT_TOKENS = 2_500
/** Below this, a result would be too short to be worth a turn. */
const SMALLEST_RESULT_TOKENS = 300
const LAST_TURN = 'This is your last turn. Record the evidence that you have not recorded yet.'

export interface ToolUse {
  /** Unique within the loop, and the same on a replay. */
  id: string
  /** How long the result may be. */
  tokens: number
}

export interface Tool {
  spec: ToolSpec
  /** Still offered on the last turn, since it fetches nothing. */
  concludes: boolean
  call(args: string, use: ToolUse): Promise<string>
}

export function defineTool<Args>(tool: {
  name: string
  description: string
  schema: z.ZodType<Args>
  concludes?: boolean
  run(args: Args, use: ToolUse): string | Promise<string>
}): Tool {
  return {
    spec: { ...jsonShapeOf(tool.name, tool.schema), description: tool.description },
    concludes: tool.concludes ?? false,
    async call(text, use) {
      const args = tool.schema.safeParse(parseJsonReply(text, z.looseObject({})))
      return args.success ? tool.run(args.data, use) : `Invalid arguments. ${z.prettifyError(args.error)}`
    },
  }
}

export interface ToolLoop {
  system: string
  user: string
  tools: Tool[]
  maxTurns: number
  allowance: { input: number; output: number }
}

/** Lets the model use the tools until it stops, or its turns or its context run out. Returns why it failed, if so. */
export async function runToolLoop(branch: Branch, loop: ToolLoop): Promise<string | null> {
  const messages: ChatMessage[] = [
    { role: 'system', text: loop.system },
    { role: 'user', text: loop.user },
  ]
  const specs = loop.tools.map(({ spec }) => spec)
  const room = (): number => loop.allowance.input - estimateInputTokens({ messages, tools: specs })

  for (let turn = 1; room() >= 0; turn++) {
    const isLast = turn === loop.maxTurns || room() < SMALLEST_RESULT_TOKENS * 2
    const tools = loop.tools.filter((tool) => tool.concludes || !isLast)
    const outcome = await branch.ask({
      messages: isLast ? withRemark(messages, LAST_TURN) : [...messages],
      tools: tools.map(({ spec }) => spec),
      maxOutputTokens: loop.allowance.output,
    })
    if (!outcome?.ok) return outcome?.reason ?? null

    const calls = outcome.toolCalls.slice(0, MAX_CALLS_A_TURN)
    messages.push({ role: 'assistant', text: clip(outcome.text, SMALLEST_RESULT_TOKENS), toolCalls: calls })
    for (const [index, call] of calls.entries()) {
      const share = Math.floor((room() - SMALLEST_RESULT_TOKENS) / (calls.length - index))
      const tokens = Math.max(50, Math.min(LARGEST_RESULT_TOKENS, share))
      const result = await dispatch(tools, call, { id: `${turn}.${index}`, tokens })
      messages.push({ role: 'tool', toolCallId: call.id, text: clip(result, tokens) })
    }
    if (isLast || calls.length === 0) break
  }
  return null
}

function dispatch(tools: Tool[], call: ToolCall, use: ToolUse): Promise<string> | string {
  const tool = tools.find(({ spec }) => spec.name === call.name)
  return (
    tool?.call(call.arguments, use) ?? `There is no such tool. Use ${tools.map(({ spec }) => spec.name).join(', ')}.`
  )
}

/** Added to the last message, since some chat templates refuse a user's turn after a tool's. */
function withRemark(messages: ChatMessage[], remark: string): ChatMessage[] {
  return messages.map((message) =>
    message === messages.at(-1) ? { ...message, text: `${message.text}\n\n${remark}` } : message,
  )
}
