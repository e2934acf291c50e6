import { ChatOpenAICompletions } from '@langchain/openai'
import { z } from 'zod'
import { jsonOrNull } from '../../json-or-null'
import type { ToolCall } from '../chat'
import { errorIn, lateRebuff, Rebuff } from '../rebuff'
import { bodyOf } from './openai-request'
import type { Exchange } from './transport'
import { NO_TIMEOUT_MS, withStreamingFetch } from './wire'

const text = z.string().nullish().catch(null)
const usageSchema = z
  .object({
    prompt_tokens: z.int().nonnegative(),
    completion_tokens: z.int().nonnegative(),
    total_tokens: z.int().nullish(),
  })
  .nullish()
  .catch(null)
const callSchema = z.object({
  index: z.int().nullish(),
  id: text,
  function: z.object({ name: text, arguments: text }).nullish(),
  extra_content: z.unknown().optional(),
})
const deltaSchema = z.object({
  content: text,
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  reasoning_details: z.looseObject({ type: text }).array().nullish().catch(null),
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
const streamErrorSchema = z.object({ error: z.union([z.string(), z.looseObject({})]) })

/** Sends and reads the wire's own shapes, because LangChain's messages drop signatures, Groq's usage and errors. */
export async function sendToOpenAi(exchange: Exchange): Promise<void> {
  const reader = new ChunkReader(exchange)
  let isDone = false
  try {
    await withStreamingFetch(exchange, async (fetch) => {
      // `ChatOpenAI` would move some model names to an API that compatible servers lack.
      const client = new ChatOpenAICompletions({
        // The SDK insists on a key. The real one is added by our fetch.
        apiKey: 'unused',
        configuration: {
          baseURL: exchange.access.address,
          fetch: notingEnd(fetch, () => (isDone = true)),
          logLevel: 'off',
        },
        maxRetries: 0,
        timeout: NO_TIMEOUT_MS,
      })
      const body = bodyOf(exchange)
      const options = { signal: exchange.signal }
      if (!body.stream) return void reader.read(await client.completionWithRetry(body, options))
      for await (const chunk of await client.completionWithRetry(body, options)) if (!reader.read(chunk)) break
      if (isDone) exchange.transcript.ending ??= 'complete'
    })
  } catch (error) {
    if (error instanceof Rebuff && error.status === 200) return readWhole(error, reader, exchange)
    const inStream = streamErrorSchema.safeParse(error)
    salvage(inStream.success ? lateRebuff(inStream.data.error, exchange.transcript.headers) : error, exchange)
  }
}

/** Some servers give no finish reason. The SDK hides the last line, which tells their replies from ones cut short. */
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
function readWhole(answer: Rebuff, reader: ChunkReader, { transcript }: Exchange): void {
  const whole = chunkSchema.safeParse(jsonOrNull(answer.body)).data
  if (!whole?.choices?.length && !whole?.error) throw answer
  reader.read(whole)
  transcript.ending ??= 'complete'
}

/** Groq refuses its own model's reply when that is prose in place of a call, or faulty JSON, which we can repair. */
function salvage(error: unknown, { request, transcript }: Exchange): void {
  const written = error instanceof Rebuff ? errorIn(error.body)?.failed_generation : undefined
  if (written === undefined) throw error
  transcript.replace(written)
  if (written.trim() === '' || (!request.json && /^\s*[<{[]/.test(written))) throw error
  transcript.ending = 'complete'
}

class ChunkReader {
  private readonly callsByIndex = new Map<number, ToolCall>()
  private readonly signatures: unknown[] = []
  private readonly extras = new Map<ToolCall, unknown>()

  constructor(private readonly exchange: Exchange) {}

  /** False when there is no use in reading on. */
  read(data: unknown): boolean {
    const { transcript } = this.exchange
    const chunk = chunkSchema.safeParse(data).data
    if (!chunk) throw new Error('a piece of its reply was garbled')
    const [choice] = chunk.choices ?? []
    const error = chunk.error ?? chunk.x_groq?.error ?? choice?.error
    if (error) throw lateRebuff(error, transcript.headers)
    if (choice?.finish_reason === 'error') throw new Error('it ended with an error')

    const usage = chunk.usage ?? chunk.x_groq?.usage
    if (usage) {
      transcript.counted.inputTokens = usage.prompt_tokens
      // Gemini counts its reasoning only in the total.
      transcript.counted.outputTokens = Math.max(
        usage.completion_tokens,
        (usage.total_tokens ?? 0) - usage.prompt_tokens,
      )
    }
    const delta = choice?.delta ?? choice?.message
    for (const piece of delta?.tool_calls ?? []) this.readCall(piece)
    this.signatures.push(...(delta?.reasoning_details ?? []).filter(({ type }) => type === 'reasoning.encrypted'))
    this.sign()

    const reason = choice?.finish_reason
    if (delta?.refusal || reason === 'content_filter') transcript.ending = 'declined'
    else if (reason) transcript.ending ??= reason === 'length' ? 'truncated' : 'complete'
    return transcript.add(delta?.content ?? '', delta?.reasoning ?? delta?.reasoning_content ?? '')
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

  private sign(): void {
    const { transcript, access } = this.exchange
    for (const [index, call] of transcript.calls.entries()) {
      const details = index === 0 && this.signatures.length > 0 ? this.signatures : undefined
      const data = JSON.stringify({ extra_content: this.extras.get(call), reasoning_details: details })
      if (data !== '{}') call.echo = { model: access.model, data }
    }
  }
}
