import Anthropic from '@anthropic-ai/sdk'
import { z } from 'zod'
import type { ChatMessage } from '../chat'
import { midStreamError } from '../provider-error'
import type { Transcript } from './transcript'
import type { Exchange } from './transport'
import { argumentsOf, echoOf, messagesOf, NO_TIMEOUT_MS, strictSchema, toolsOf, withStreamingFetch } from './wire'

/** A reply's blocks, in their order. Claude checks the signature of each thought against all that comes before it. */
const blocksSchema = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('thinking'), thinking: z.string().default(''), signature: z.string().default('') }),
    z.object({ type: z.literal('redacted_thinking'), data: z.string() }),
    z.object({ type: z.literal('text'), text: z.string().default('') }),
    z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string() }),
  ])
  .array()
type Blocks = z.infer<typeof blocksSchema>

const ENDINGS: Partial<Record<Anthropic.StopReason, Transcript['ending']>> = {
  max_tokens: 'truncated',
  model_context_window_exceeded: 'truncated',
  refusal: 'declined',
  schema_enforcement_failed: 'garbled',
}

const CACHED = { cache_control: { type: 'ephemeral' } } as const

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
      const blocks: Blocks = []
      for await (const event of events) if (!read(event, blocks, exchange.transcript)) break
      if (blocks.some(({ type }) => type.endsWith('thinking'))) {
        exchange.transcript.echo = blocks
        // Its thinking is mostly withheld, and then neither seen nor counted apart.
        exchange.transcript.counted.reasoningTokens ||= 1
      }
    })
  } catch (error) {
    const inStream = streamErrorSchema.safeParse(error)
    throw inStream.success ? midStreamError(inStream.data.error.error, exchange.transcript.headers) : error
  }
}

function bodyOf(exchange: Exchange): Anthropic.MessageCreateParamsStreaming {
  const { access, request, features, reasons } = exchange
  const messages = messagesOf(exchange)
  const system = messages.flatMap(({ role, text }) => (role === 'system' ? text : [])).join('\n\n')
  const tools = toolsOf(exchange)
  const json = features.has('json-schema') ? request.json : undefined
  const isCached = features.has('cache')
  const output: Anthropic.OutputConfig = {
    ...(reasons && features.has('effort') && { effort: 'low' }),
    ...(json && { format: { type: 'json_schema', schema: strictSchema(json.schema) } }),
  }
  return {
    model: access.model,
    max_tokens: request.maxOutputTokens,
    stream: true,
    ...(system !== '' && { system: [{ type: 'text', text: system, ...(isCached && CACHED) }] }),
    // Writing to the cache costs extra, which pays only where the next request will repeat this one.
    ...(isCached && request.tools && CACHED),
    messages: turnsOf(messages, exchange),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, schema }) => ({
        name,
        description,
        input_schema: { ...schema, type: 'object' },
      })),
    }),
    ...(features.has('json-tool') && { tool_choice: { type: 'any' } }),
    ...(Object.keys(output).length > 0 && { output_config: output }),
  }
}

/** The results of one turn's calls must all be in the one message that follows it. */
function turnsOf(messages: ChatMessage[], exchange: Exchange): Anthropic.MessageParam[] {
  const turns: { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] }[] = []
  for (const message of messages.filter(({ role }) => role !== 'system')) {
    const role = message.role === 'assistant' ? 'assistant' : 'user'
    const content = blocksOf(message, exchange)
    const last = turns.at(-1)
    if (last?.role === role) last.content.push(...content)
    else if (content.length > 0) turns.push({ role, content })
  }
  return turns
}

function blocksOf(message: ChatMessage, exchange: Exchange): Anthropic.ContentBlockParam[] {
  if (message.role === 'tool') {
    const data = exchange.images.get(message.picture)
    const content: Anthropic.ToolResultBlockParam['content'] = data && [
      { type: 'text', text: message.text },
      { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data } },
    ]
    return [{ type: 'tool_result', tool_use_id: idOf(message.toolCallId), content: content ?? message.text }]
  }
  const text = message.text.trim() === '' ? [] : [{ type: 'text', text: message.text } as const]
  if (message.role !== 'assistant') return text
  const calls = message.toolCalls.map(
    (call) => ({ type: 'tool_use', id: idOf(call.id), name: call.name, input: argumentsOf(call) }) as const,
  )
  const asItCame = echoOf(message, exchange, blocksSchema)?.flatMap((block): Anthropic.ContentBlockParam[] => {
    if (block.type === 'tool_use') return calls.filter(({ id }) => id === idOf(block.id))
    return block.type === 'text' && block.text.trim() === '' ? [] : [block]
  })
  return asItCame ?? [...text, ...calls]
}

/** An id that another model of the chain made may hold characters that Anthropic refuses. */
function idOf(id: string): string {
  return id.replace(/[^\w-]/g, '_')
}

/** False when there is no use in reading on. */
function read(event: Anthropic.RawMessageStreamEvent, blocks: Blocks, transcript: Transcript): boolean {
  if (event.type === 'message_start') countInput(event.message.usage, transcript)
  else if (event.type === 'content_block_start') {
    const block = event.content_block
    blocks.push(...(blocksSchema.safeParse([block]).data ?? []))
    if (block.type === 'tool_use') transcript.calls.push({ id: block.id, name: block.name, arguments: '' })
  } else if (event.type === 'content_block_delta') {
    const { delta } = event
    const [call, block] = [transcript.calls.at(-1), blocks.at(-1)]
    if (delta.type === 'input_json_delta' && call) call.arguments += delta.partial_json
    if (delta.type === 'signature_delta' && block?.type === 'thinking') block.signature += delta.signature
    if (delta.type === 'text_delta' && block?.type === 'text') block.text += delta.text
    if (delta.type === 'thinking_delta' && block?.type === 'thinking') block.thinking += delta.thinking
    if (delta.type === 'text_delta') return transcript.add(delta.text)
    if (delta.type === 'thinking_delta') return transcript.add('', delta.thinking)
  } else if (event.type === 'message_delta') {
    transcript.counted.outputTokens = event.usage.output_tokens
    transcript.ending = ENDINGS[event.delta.stop_reason ?? 'end_turn'] ?? 'complete'
  }
  return transcript.add()
}

function countInput(usage: Anthropic.Usage, { counted }: Transcript): void {
  counted.cachedTokens = usage.cache_read_input_tokens ?? 0
  counted.cacheWriteTokens = usage.cache_creation_input_tokens ?? 0
  counted.inputTokens = usage.input_tokens + counted.cachedTokens + counted.cacheWriteTokens
}
