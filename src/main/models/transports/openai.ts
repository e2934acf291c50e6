import { hash } from 'node:crypto'
import { ChatOpenAICompletions, type OpenAIClient } from '@langchain/openai'
import { z } from 'zod'
import { dialectOf } from '../../platform/providers'
import { jsonOrNull } from '../../text/json'
import type { ChatMessage, ToolCall } from '../chat'
import { errorIn, midStreamError, ProviderError } from '../provider-error'
import { effortFields, usualOutputField } from '../reasoning'
import type { Exchange } from './transport'
import {
  argumentsOf,
  clientOptions,
  echoOf,
  fromStreamError,
  JPEG_URL,
  messagesOf,
  picturesAfter,
  strictFormat,
  toolsOf,
  withStreamingFetch,
} from './wire'

const text = z.string().nullish().catch(null)
const count = z.int().nonnegative().optional().catch(undefined)
const usageSchema = z
  .object({
    prompt_tokens: z.int().nonnegative(),
    completion_tokens: z.int().nonnegative(),
    total_tokens: count,
    prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
    completion_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
    /** DeepSeek's. */
    prompt_cache_hit_tokens: count,
  })
  .nullish()
  .catch(null)
/** Mistral gives a reply with reasoning as a list of chunks, in place of a string. */
const contentSchema = z
  .union([
    z.string().transform((whole) => [{ text: whole, thinking: null }]),
    z.object({ text, thinking: z.object({ text }).array().nullish().catch(null) }).array(),
  ])
  .nullish()
const callSchema = z.object({
  index: z.int().nullish(),
  id: text,
  function: z.object({ name: text, arguments: text }).nullish(),
  extra_content: z.unknown().optional(),
})
const detailSchema = z.looseObject({ type: text, text: z.string().nullish() })
type Detail = z.infer<typeof detailSchema>
const deltaSchema = z.object({
  content: contentSchema,
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  reasoning_details: detailSchema.array().nullish().catch(null),
  tool_calls: callSchema.array().nullish(),
})
/** A piece of a stream, or a whole reply. */
const chunkSchema = z.object({
  choices: z
    .object({
      delta: deltaSchema.nullish(),
      message: deltaSchema.nullish(),
      finish_reason: text,
      error: z.unknown().optional(),
    })
    .array()
    .nullish(),
  usage: usageSchema,
  error: z.unknown().optional(),
  x_groq: z.object({ usage: usageSchema, error: z.unknown().optional() }).nullish(),
})
/** Sends and reads the wire's own shapes, because LangChain's messages drop signatures, Groq's usage and errors. */
export async function sendToOpenAi(exchange: Exchange): Promise<void> {
  const reader = new ChunkReader(exchange)
  let isDone = false
  try {
    await withStreamingFetch(exchange, async (fetch) => {
      // `ChatOpenAI` would move some model names to an API that compatible servers lack.
      const send = notingEnd(fetch, () => (isDone = true))
      const client = new ChatOpenAICompletions(clientOptions(exchange.access, send))
      const body = bodyOf(exchange)
      const options = { signal: exchange.signal }
      if (!body.stream) return void reader.read(await client.completionWithRetry(body, options))
      for await (const chunk of await client.completionWithRetry(body, options)) if (!reader.read(chunk)) break
      if (isDone) exchange.transcript.ending ??= 'complete'
    })
  } catch (error) {
    if (error instanceof ProviderError && error.status === 200) return readWhole(error, reader, exchange)
    salvage(fromStreamError(error, exchange), exchange)
  } finally {
    exchange.transcript.echo = reader.echo()
  }
}

/** Notices `[DONE]`, which the SDK hides. Where a server gives no finish reason, only that shows a whole reply. */
function notingEnd(send: typeof fetch, onEnd: () => void): typeof fetch {
  return async (url, init) => {
    const response = await send(url, init)
    let tail = ''
    const watcher = new TransformStream<Uint8Array, Uint8Array>({
      transform(bytes, controller) {
        tail = tail.slice(-32) + Buffer.from(bytes.subarray(-32)).toString('latin1')
        if (/\ndata: ?\[DONE\]/.test(tail)) onEnd()
        controller.enqueue(bytes)
      },
    })
    return new Response(response.body?.pipeThrough(watcher), { headers: response.headers })
  }
}

/** A reply that was not streamed, whether or not we asked for that. */
function readWhole(answer: ProviderError, reader: ChunkReader, { transcript }: Exchange): void {
  const whole = chunkSchema.safeParse(jsonOrNull(answer.body)).data
  if (!whole?.choices?.length && !whole?.error) throw answer
  reader.read(whole)
  transcript.ending ??= 'complete'
}

/** Groq refuses its own model's reply when that is prose in place of a call, or faulty JSON, which we can repair. */
function salvage(error: unknown, { request, transcript }: Exchange): void {
  const written = error instanceof ProviderError ? errorIn(error.body)?.failed_generation : undefined
  if (written === undefined) throw error
  transcript.replace(written)
  if (written.trim() === '' || (!request.json && /^\s*[<{[]/.test(written))) throw error
  transcript.ending = 'complete'
}

class ChunkReader {
  private readonly callsByIndex = new Map<number, ToolCall>()
  private readonly details: Detail[] = []
  private reasoningContent: string = ''
  private readonly extras = new Map<ToolCall, unknown>()

  constructor(private readonly exchange: Exchange) {}

  /** False when there is no use in reading on. */
  read(data: unknown): boolean {
    const { transcript } = this.exchange
    const chunk = chunkSchema.safeParse(data).data
    if (!chunk) throw new Error('a piece of its reply was garbled')
    const [choice] = chunk.choices ?? []
    const error = chunk.error ?? chunk.x_groq?.error ?? choice?.error
    if (error) throw midStreamError(error, transcript.headers)
    if (choice?.finish_reason === 'error') throw new Error('it ended with an error')

    const usage = chunk.usage ?? chunk.x_groq?.usage
    if (usage) {
      transcript.counted.inputTokens = usage.prompt_tokens
      transcript.counted.cachedTokens = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens
      transcript.counted.cacheWriteTokens = usage.prompt_tokens_details?.cache_write_tokens
      transcript.counted.reasoningTokens = usage.completion_tokens_details?.reasoning_tokens
      // Gemini and xAI count reasoning only in the total.
      transcript.counted.outputTokens = Math.max(
        usage.completion_tokens,
        (usage.total_tokens ?? 0) - usage.prompt_tokens,
      )
    }
    const delta = choice?.delta ?? choice?.message
    for (const piece of delta?.tool_calls ?? []) this.readCall(piece)
    for (const detail of delta?.reasoning_details ?? []) this.readDetail(detail)
    this.reasoningContent += delta?.reasoning_content ?? ''

    const reason = choice?.finish_reason
    if (delta?.refusal || reason === 'content_filter') transcript.ending = 'declined'
    else if (reason) transcript.ending ??= reason.endsWith('length') ? 'truncated' : 'complete'
    const chunks = delta?.content ?? []
    const thinking = textOf(chunks.flatMap((one) => one.thinking ?? []))
    return transcript.add(textOf(chunks), delta?.reasoning || delta?.reasoning_content || thinking)
  }

  /** Null where the reply had nothing that its model wants back. */
  echo(): ChatEcho | null {
    if (this.extras.size + this.details.length + this.reasoningContent.length === 0) return null
    return {
      extra_contents: this.exchange.transcript.calls.map((call) => this.extras.get(call) ?? null),
      ...(this.details.length > 0 && { reasoning_details: this.details }),
      ...(this.reasoningContent !== '' && { reasoning_content: this.reasoningContent }),
    }
  }

  /** OpenRouter streams a block of Claude's thinking in pieces, the last of which has its signature. */
  private readDetail(piece: Detail): void {
    const last = this.details.at(-1)
    const isContinued = piece.type === 'reasoning.text' && last?.type === piece.type && !last.signature
    if (isContinued) Object.assign(last, piece, { text: textOf([last, piece]) })
    else if (piece.type !== 'reasoning.summary') this.details.push(piece)
  }

  /** Gemini gives parallel calls no index, or the same one, so a new call is also told by its name and id. */
  private readCall(piece: z.infer<typeof callSchema>): void {
    const index = piece.index ?? 0
    let call = this.callsByIndex.get(index)
    if (!call || (piece.function?.name && call.name !== '' && (!piece.id || piece.id !== call.id))) {
      call = { id: piece.id ?? '', name: '', arguments: '' }
      this.callsByIndex.set(index, call)
      this.exchange.transcript.calls.push(call)
    }
    call.name ||= piece.function?.name ?? ''
    call.arguments += piece.function?.arguments ?? ''
    if (piece.extra_content) this.extras.set(call, piece.extra_content)
  }
}

function textOf(pieces: { text?: string | null }[]): string {
  return pieces.map((piece) => piece.text ?? '').join('')
}

/** Gemini signs each call in its `extra_content`. The other two are fields of the message: OpenRouter's and DeepSeek's. */
const echoSchema = z.object({
  extra_contents: z.unknown().array(),
  reasoning_details: z.unknown().optional(),
  reasoning_content: z.string().optional(),
})
type ChatEcho = z.infer<typeof echoSchema>

/** Never with a temperature: reasoning models refuse one, and the others' defaults serve. */
function bodyOf(exchange: Exchange): OpenAIClient.ChatCompletionCreateParams {
  const { access, request, features, reasons } = exchange
  const { cannotStreamSchema, structuredExtras } = dialectOf(access)
  const tools = toolsOf(exchange)
  const json = features.has('json-schema') ? request.json : undefined
  const isMaxTokens = (usualOutputField(access) === 'max_tokens') === features.has('output-field')
  // OpenRouter caches for Claude only when asked to, and for other models unasked.
  const isCached = features.has('cache') && request.tools && access.provider === 'openrouter'
  const body: OpenAIClient.ChatCompletionCreateParamsNonStreaming = {
    model: access.model,
    messages: messagesOf(exchange).flatMap((message, index, all) => [
      toWire(message, exchange),
      ...picturesToWire(all, index, exchange),
    ]),
    [isMaxTokens ? 'max_tokens' : 'max_completion_tokens']: request.maxOutputTokens,
    ...(reasons && features.has('effort') && effortFields(access, tools.length > 0)),
    ...(isCached && access.model.startsWith('anthropic/') && { cache_control: { type: 'ephemeral' } }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, schema }) => ({
        type: 'function',
        function: { name, description, parameters: schema },
      })),
    }),
    // Local servers read only the string form. There is one tool, so it comes to the same.
    ...(features.has('json-tool') && { tool_choice: 'required' }),
    ...(features.has('json-object') && { response_format: { type: 'json_object' } }),
    ...(json && { response_format: { type: 'json_schema', json_schema: strictFormat(exchange, json) } }),
    ...((json || tools.length > 0) && structuredExtras),
  }
  if (json && cannotStreamSchema) return body
  return { ...body, stream: true, ...(features.has('stream-usage') && { stream_options: { include_usage: true } }) }
}

function picturesToWire(
  messages: ChatMessage[],
  index: number,
  exchange: Exchange,
): OpenAIClient.ChatCompletionMessageParam[] {
  const shown = picturesAfter(messages, index, exchange)
  if (!shown) return []
  const parts = shown.images.map((image) => ({ type: 'image_url', image_url: { url: JPEG_URL + image } }) as const)
  return [
    ...(dialectOf(exchange.access).needsReplyToTools ? [{ role: 'assistant', content: 'Show me.' } as const] : []),
    { role: 'user', content: [{ type: 'text', text: shown.text }, ...parts] },
  ]
}

function toWire(message: ChatMessage, exchange: Exchange): OpenAIClient.ChatCompletionMessageParam {
  const { foreignSignature, needsReasoningBack, hasShortCallIds } = dialectOf(exchange.access)
  const idOf = (id: string): string =>
    hasShortCallIds && !/^[a-z\d]{9}$/i.test(id) ? hash('sha256', id).slice(0, 9) : id
  if (message.role === 'tool') return { role: 'tool', content: message.text, tool_call_id: idOf(message.toolCallId) }
  if (message.role !== 'assistant' || message.toolCalls.length === 0)
    return { role: message.role, content: message.text }

  const { extra_contents = [], ...reasoning } = echoOf(message, exchange, echoSchema) ?? {}
  const standIn = foreignSignature && { google: { thought_signature: foreignSignature } }
  return {
    ...(needsReasoningBack && { reasoning_content: '' }),
    ...reasoning,
    role: 'assistant',
    content: message.text,
    tool_calls: message.toolCalls.map((call, index) => ({
      id: idOf(call.id),
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(argumentsOf(call)) },
      extra_content: extra_contents[index] ?? (index === 0 ? standIn : undefined),
    })),
  }
}
