import { z } from 'zod'
import { jsonOrNull } from '../../text/json'
import type { ChatMessage } from '../chat'
import { midStreamError, ProviderError } from '../provider-error'
import { takesEffort } from '../reasoning'
import type { Exchange } from './transport'
import { argumentsOf, headersFor, messagesOf, picturesAfter, toolsOf } from './wire'

const callSchema = z.object({
  id: z.string().optional(),
  function: z.object({ name: z.string(), arguments: z.unknown() }),
})
const lineSchema = z.union([
  z.object({ error: z.string() }),
  z.object({
    message: z
      .object({
        content: z.string().optional(),
        thinking: z.string().optional(),
        tool_calls: callSchema.array().nullish(),
      })
      .optional(),
    done: z.boolean(),
    done_reason: z.string().optional(),
    prompt_eval_count: z.int().nonnegative().optional(),
    eval_count: z.int().nonnegative().optional(),
  }),
])

/** On its own API, because the OpenAI-compatible one cannot set the context, and drops what overflows without a word. */
export async function sendToOllama(exchange: Exchange): Promise<void> {
  const { access, signal, transcript } = exchange
  const init = { method: 'POST', headers: headersFor(access), body: JSON.stringify(bodyOf(exchange)), signal }
  const response = await exchange.fetch(`${access.address}/api/chat`, init)
  if (!response.ok || !response.body) throw new ProviderError(response.status, await response.text(), response.headers)

  for await (const text of linesOf(response.body)) {
    const line = lineSchema.safeParse(jsonOrNull(text)).data
    if (!line)
      throw transcript.isAccepted ? new Error('a piece of its reply was garbled') : new ProviderError(200, text)
    if ('error' in line) throw midStreamError(line.error, response.headers)
    for (const { id = '', function: call } of line.message?.tool_calls ?? []) {
      transcript.calls.push({ id, name: call.name, arguments: JSON.stringify(call.arguments ?? {}) })
    }
    if (line.done) {
      transcript.ending = line.done_reason === 'length' ? 'truncated' : 'complete'
      transcript.counted.inputTokens = line.prompt_eval_count
      transcript.counted.outputTokens = line.eval_count
    }
    if (!transcript.add(line.message?.content, line.message?.thinking)) return
  }
}

function bodyOf(exchange: Exchange): object {
  const { access, request, features, contextTokens } = exchange
  const messages = messagesOf(exchange)
  const tools = toolsOf(exchange).map(({ name, description, schema }) => ({
    type: 'function',
    function: { name, description, parameters: schema },
  }))
  return {
    model: access.model,
    messages: messages.flatMap((message, index) => {
      const shown = picturesAfter(messages, index, exchange)
      return [
        toWire(message, messages),
        ...(shown ? [{ role: 'user', content: shown.text, images: shown.images }] : []),
      ]
    }),
    stream: true,
    truncate: false,
    // The same for every request, since a change makes Ollama load the model again.
    options: { num_ctx: contextTokens, num_predict: request.maxOutputTokens },
    ...(features.has('effort') && { think: takesEffort(access) ? 'low' : false }),
    ...(features.has('json-schema') && { format: request.json?.schema }),
    ...(tools.length > 0 && { tools }),
  }
}

function toWire(message: ChatMessage, all: ChatMessage[]): object {
  const plain = { role: message.role, content: message.text }
  if (message.role === 'assistant') {
    const calls = message.toolCalls.map((call) => ({ function: { name: call.name, arguments: argumentsOf(call) } }))
    return { ...plain, tool_calls: calls }
  }
  if (message.role !== 'tool') return plain
  const calls = all.flatMap((other) => (other.role === 'assistant' ? other.toolCalls : []))
  return { ...plain, tool_name: calls.find(({ id }) => id === message.toolCallId)?.name }
}

async function* linesOf(body: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  let rest = ''
  for await (const bytes of body) {
    const lines = (rest + decoder.decode(bytes, { stream: true })).split('\n')
    rest = lines.pop() ?? ''
    yield* lines.filter((line) => line.trim() !== '')
  }
  if (rest.trim() !== '') yield rest
}
