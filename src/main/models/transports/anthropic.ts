import Anthropic from '@anthropic-ai/sdk'
import { z } from 'zod'
import type { ChatMessage } from '../chat'
import { lateRebuff } from '../rebuff'
import { strictSchema } from './strict-schema'
import type { Exchange } from './transport'
import { argumentsOf, echoOf, messagesOf, NO_TIMEOUT_MS, toolsOf, withStreamingFetch } from './wire'

const thoughtsSchema = z
  .union([
    z.object({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
    z.object({ type: z.literal('redacted_thinking'), data: z.string() }),
  ])
  .array()
type Thoughts = z.infer<typeof thoughtsSchema>

const streamErrorSchema = z.object({ error: z.object({ error: z.looseObject({}) }) })

export async function sendToAnthropic(exchange: Exchange): Promise<void> {
  try {
    await withStreamingFetch(exchange, async (fetch) => {
      // With no key the SDK would look for credentials of its own. The real one is added by our fetch.
      const options = { baseURL: exchange.access.address, apiKey: 'unused', fetch, maxRetries: 0 }
      const client = new Anthropic({ ...options, timeout: NO_TIMEOUT_MS, logLevel: 'off' })
      // `messages.create` would print a warning into the terminal for a model that is due to retire.
      const events = await client.post<AsyncIterable<Anthropic.RawMessageStreamEvent>>('/v1/messages', {
        body: bodyOf(exchange),
        stream: true,
        signal: exchange.signal,
      })
      const thoughts: Thoughts = []
      for await (const event of events) if (!read(event, thoughts, exchange)) break
    })
  } catch (error) {
    const inStream = streamErrorSchema.safeParse(error)
    throw inStream.success ? lateRebuff(inStream.data.error.error, exchange.transcript.headers) : error
  }
}

function bodyOf(exchange: Exchange): Anthropic.MessageCreateParamsStreaming {
  const { access, request, features } = exchange
  const messages = messagesOf(exchange)
  const system = messages.flatMap(({ role, text }) => (role === 'system' ? text : [])).join('\n\n')
  const tools = toolsOf(exchange)
  const json = features.has('json-schema') ? request.json : undefined
  return {
    model: access.model,
    max_tokens: request.maxOutputTokens,
    stream: true,
    ...(system !== '' && { system }),
    messages: turnsOf(messages, access.model),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, schema }) => ({
        name,
        description,
        input_schema: { ...schema, type: 'object' },
      })),
    }),
    ...(features.has('json-tool') && { tool_choice: { type: 'any' } }),
    ...(json && { output_config: { format: { type: 'json_schema', schema: strictSchema(json.schema) } } }),
  }
}

/** The results of one turn's calls must all be in the one message that follows it. */
function turnsOf(messages: ChatMessage[], model: string): Anthropic.MessageParam[] {
  const turns: { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] }[] = []
  for (const message of messages.filter(({ role }) => role !== 'system')) {
    const role = message.role === 'assistant' ? 'assistant' : 'user'
    const content = blocksOf(message, model)
    const last = turns.at(-1)
    if (last?.role === role) last.content.push(...content)
    else if (content.length > 0) turns.push({ role, content })
  }
  return turns
}

function blocksOf(message: ChatMessage, model: string): Anthropic.ContentBlockParam[] {
  if (message.role === 'tool')
    return [{ type: 'tool_result', tool_use_id: idOf(message.toolCallId), content: message.text }]
  const text = message.text.trim() === '' ? [] : [{ type: 'text', text: message.text } as const]
  if (message.role !== 'assistant') return text
  const calls = message.toolCalls.map(
    (call) => ({ type: 'tool_use', id: idOf(call.id), name: call.name, input: argumentsOf(call) }) as const,
  )
  return [...(echoOf(message.toolCalls[0], model, thoughtsSchema) ?? []), ...text, ...calls]
}

/** An id that another model of the chain made may hold characters that Anthropic refuses. */
function idOf(id: string): string {
  return id.replace(/[^\w-]/g, '_')
}

/** False when there is no use in reading on. */
function read(event: Anthropic.RawMessageStreamEvent, thoughts: Thoughts, { transcript, access }: Exchange): boolean {
  if (event.type === 'message_start') {
    const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens } = event.message.usage
    transcript.counted.inputTokens = input_tokens + (cache_creation_input_tokens ?? 0) + (cache_read_input_tokens ?? 0)
  } else if (event.type === 'content_block_start') {
    const block = event.content_block
    if (block.type === 'thinking') thoughts.push({ type: 'thinking', thinking: '', signature: '' })
    if (block.type === 'redacted_thinking') thoughts.push({ type: 'redacted_thinking', data: block.data })
    if (block.type === 'tool_use') {
      const isSigned = thoughts.length > 0 && transcript.calls.length === 0
      const echo = isSigned && { echo: { model: access.model, data: JSON.stringify(thoughts) } }
      transcript.calls.push({ id: block.id, name: block.name, arguments: '', ...echo })
    }
  } else if (event.type === 'content_block_delta') {
    const { delta } = event
    const [call, thought] = [transcript.calls.at(-1), thoughts.at(-1)]
    if (delta.type === 'text_delta') return transcript.add(delta.text)
    if (delta.type === 'input_json_delta' && call) call.arguments += delta.partial_json
    if (delta.type === 'signature_delta' && thought?.type === 'thinking') thought.signature += delta.signature
    if (delta.type === 'thinking_delta' && thought?.type === 'thinking') {
      thought.thinking += delta.thinking
      return transcript.add('', delta.thinking)
    }
  } else if (event.type === 'message_delta') {
    const reason = event.delta.stop_reason
    const isCutOff = reason === 'max_tokens' || reason === 'model_context_window_exceeded'
    transcript.counted.outputTokens = event.usage.output_tokens
    transcript.ending = reason === 'refusal' ? 'declined' : isCutOff ? 'truncated' : 'complete'
  }
  return transcript.add()
}
