import { z } from 'zod'
import type { ChatMessage, ChatReply, ChatRequest, ToolSpec } from '../chat'
import { parseJsonReply, withoutReasoning } from '../reply-text'
import { grammarOf } from './grammar'
import type { Job } from './protocol'

const MOST_CALLS = 3

const toolReplySchema = z.object({
  calls: z.array(z.object({ tool: z.string(), arguments: z.unknown().optional() })).default([]),
  answer: z.unknown().optional(),
})

/** Tools are called in one JSON form that a grammar can enforce, whatever form the model was trained on. */
export function promptOf({ messages, tools = [], json }: ChatRequest): Pick<Job, 'turns' | 'grammar'> {
  if (tools.length === 0) return { turns: turnsOf(messages), grammar: json ? grammarOf(json.schema) : null }

  const call = tools.map(({ name, schema }) => objectOf({ tool: { const: name }, arguments: schema }))
  const calls = { type: 'array', items: { anyOf: call }, minItems: 1, maxItems: MOST_CALLS }
  const answer = json?.schema ?? { type: ['object', 'string'] }
  const system = messages.filter(({ role }) => role === 'system')
  const rest = messages.filter(({ role }) => role !== 'system')
  return {
    turns: turnsOf([...system, { role: 'system', text: describeTools(tools) }, ...rest]),
    grammar: grammarOf({ anyOf: [objectOf({ calls }), objectOf({ answer })] }),
  }
}

export function replyOf(
  { messages, tools = [], json }: ChatRequest,
  text: string,
): Pick<ChatReply, 'text' | 'toolCalls'> {
  if (tools.length === 0) return { text: json ? text : withoutReasoning(text), toolCalls: [] }
  const { calls = [], answer = '' } = parseJsonReply(text, toolReplySchema) ?? {}
  const distinct = new Map(calls.map((call) => [JSON.stringify(call), call]))
  return {
    text: typeof answer === 'string' ? answer : JSON.stringify(answer),
    toolCalls: [...distinct.values()].map((call, index) => ({
      id: `call_${messages.length}_${index}`,
      name: call.tool,
      arguments: JSON.stringify(call.arguments ?? {}),
    })),
  }
}

function objectOf(properties: Record<string, unknown>): Record<string, unknown> {
  return { type: 'object', properties, required: Object.keys(properties) }
}

function describeTools(tools: ToolSpec[]): string {
  const lines = tools.map(({ name, description, schema }) => {
    const properties = JSON.stringify(schema.properties ?? {}, (key, value: unknown) =>
      key === 'additionalProperties' || key === 'required' ? undefined : value,
    )
    return `- ${name}: ${description} Arguments: ${properties}`
  })
  return `Your tools:
${lines.join('\n')}

To call tools, reply {"calls": [{"tool": "…", "arguments": {…}}]}. To call none, reply {"answer": …} with your answer.`
}

/** Many chat templates have no tool role, and insist that the others alternate. */
function turnsOf(messages: ChatMessage[]): Job['turns'] {
  const calls = messages.flatMap((message) => (message.role === 'assistant' ? message.toolCalls : []))
  const turns: Job['turns'] = []
  for (const message of messages) {
    let { text } = message
    if (message.role === 'tool') {
      const name = calls.find(({ id }) => id === message.toolCallId)?.name ?? 'the tool'
      text = `Result of ${name}:\n${text}`
    } else if (message.role === 'assistant' && message.toolCalls.length > 0) {
      const made = message.toolCalls.map(
        (call) => `{"tool": ${JSON.stringify(call.name)}, "arguments": ${call.arguments}}`,
      )
      text = `{"calls": [${made.join(', ')}]}`
    }
    const role = message.role === 'tool' ? 'user' : message.role
    const last = turns.at(-1)
    if (last?.role === role) last.text += `\n\n${text}`
    else turns.push({ role, text })
  }
  return turns
}
