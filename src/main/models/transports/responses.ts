import { ChatOpenAIResponses, type OpenAIClient } from '@langchain/openai'
import { z } from 'zod'
import { jsonOrNull } from '../../text/json'
import type { ChatMessage } from '../chat'
import { midStreamError, ProviderError } from '../provider-error'
import type { Transcript } from './transcript'
import type { Exchange } from './transport'
import {
  argumentsOf,
  clientOptions,
  echoOf,
  fromStreamError,
  JPEG_URL,
  messagesOf,
  strictFormat,
  toolsOf,
  withStreamingFetch,
} from './wire'

const count = z.int().nonnegative().optional().catch(undefined)

/** Loose, since an item goes back as it came: with its id, its `phase` and its encrypted reasoning. */
const itemSchema = z.looseObject({
  type: z.string(),
  phase: z.string().nullish(),
  content: z.looseObject({ type: z.string(), text: z.string().optional() }).array().nullish(),
  call_id: z.string().optional(),
  name: z.string().optional(),
  arguments: z.string().optional(),
  encrypted_content: z.string().nullish(),
})
type Item = z.infer<typeof itemSchema>

const responseSchema = z.object({
  status: z.string().optional(),
  output: itemSchema.array().optional(),
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      input_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
      output_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
    })
    .nullish(),
})

const eventSchema = z.looseObject({
  type: z.string(),
  delta: z.string().optional().catch(undefined),
  item: itemSchema.optional(),
  response: responseSchema.optional(),
})

/** OpenAI's Responses API, through which alone its newer models call tools while they reason. */
export async function sendToResponses(exchange: Exchange): Promise<void> {
  const { access, signal, transcript } = exchange
  // Only an item's own last event is sure to have its encrypted reasoning whole.
  const items: Item[] = []
  try {
    await withStreamingFetch(exchange, async (fetch) => {
      const client = new ChatOpenAIResponses(clientOptions(access, fetch))
      for await (const data of await client.completionWithRetry(bodyOf(exchange), { signal })) {
        const event = eventSchema.safeParse(data).data
        if (!event) throw new Error('a piece of its reply was garbled')
        const { type, delta = '', item, response } = event
        if (type === 'error') throw midStreamError(event, transcript.headers)
        if (type === 'response.output_item.done' && item) items.push(item)
        if (response && /^response\.(?:completed|incomplete|failed)$/.test(type)) finish(response, items, transcript)
        const isText = type === 'response.output_text.delta'
        // A call's arguments are read whole from its item. Until then they only show that the model is writing.
        if (!(isText ? transcript.add(delta) : transcript.add('', delta))) break
      }
    })
  } catch (error) {
    const isWhole = error instanceof ProviderError && error.status === 200
    const whole = isWhole ? responseSchema.safeParse(jsonOrNull(error.body)).data : undefined
    if (!whole?.output && !whole?.error) throw fromStreamError(error, exchange)
    finish(whole, [], transcript)
  }
}

function bodyOf(exchange: Exchange): OpenAIClient.Responses.ResponseCreateParamsStreaming {
  const { access, request, features, reasons } = exchange
  const tools = toolsOf(exchange)
  const json = features.has('json-schema') ? request.json : undefined
  return {
    model: access.model,
    input: messagesOf(exchange).flatMap((message) => itemsOf(message, exchange)),
    max_output_tokens: request.maxOutputTokens,
    stream: true,
    // OpenAI would otherwise keep the user's documents with the response.
    store: false,
    include: ['reasoning.encrypted_content'],
    ...(reasons && features.has('effort') && { reasoning: { effort: 'low' } }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, schema }) => {
        return { type: 'function', name, description, parameters: schema, strict: false }
      }),
    }),
    ...(features.has('json-tool') && { tool_choice: 'required' }),
    ...(json && { text: { format: { type: 'json_schema', ...strictFormat(exchange, json) } } }),
  }
}

type InputItem = OpenAIClient.Responses.ResponseInputItem

function itemsOf(message: ChatMessage, exchange: Exchange): InputItem[] {
  if (message.role === 'tool') {
    const image = exchange.images.get(message.picture)
    const output: OpenAIClient.Responses.ResponseFunctionCallOutputItemList | string = image
      ? [
          { type: 'input_text', text: message.text },
          { type: 'input_image', image_url: JPEG_URL + image },
        ]
      : message.text
    return [{ type: 'function_call_output', call_id: message.toolCallId, output }]
  }
  if (message.role !== 'assistant') return [{ role: message.role, content: message.text }]
  const calls = message.toolCalls.map((call): InputItem => {
    return { type: 'function_call', call_id: call.id, name: call.name, arguments: JSON.stringify(argumentsOf(call)) }
  })
  const said: InputItem[] = message.text === '' ? [] : [{ role: 'assistant', content: message.text }]
  return echoOf(message, exchange, z.custom<InputItem>().array()) ?? [...said, ...calls]
}

function finish(response: z.infer<typeof responseSchema>, streamed: Item[], transcript: Transcript): void {
  const { status, output = [], error, incomplete_details: incomplete, usage } = response
  Object.assign(transcript.counted, {
    inputTokens: usage?.input_tokens,
    outputTokens: usage?.output_tokens,
    cachedTokens: usage?.input_tokens_details?.cached_tokens,
    cacheWriteTokens: usage?.input_tokens_details?.cache_write_tokens,
    reasoningTokens: usage?.output_tokens_details?.reasoning_tokens,
  })
  if (error || status === 'failed') throw midStreamError(error, transcript.headers)

  const items = streamed.length > 0 ? streamed : output
  for (const { type, call_id: id = '', name = '', arguments: input = '' } of items)
    if (type === 'function_call') transcript.calls.push({ id, name, arguments: input })
  const messages = items.filter(({ type }) => type === 'message')
  // A remark on the way to the answer is no part of it.
  const answers = messages.filter(({ phase }) => phase !== 'commentary')
  const parts = (answers.length > 0 ? answers : messages).flatMap(({ content }) => content ?? [])
  if (parts.length > 0) transcript.replace(parts.map(({ text = '' }) => text).join(''))
  // Nothing is stored, so reasoning that came without its content cannot be sent back by its id.
  transcript.echo = items.filter((item) => item.type !== 'reasoning' || item.encrypted_content)

  const isDeclined = incomplete?.reason === 'content_filter' || parts.some(({ type }) => type === 'refusal')
  transcript.ending = isDeclined ? 'declined' : status === 'incomplete' || incomplete ? 'truncated' : 'complete'
}
