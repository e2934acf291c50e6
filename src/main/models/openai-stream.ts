import {
  AIMessage,
  type AIMessageChunk,
  type BaseMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from '@langchain/core/messages'
import { ChatOpenAICompletions } from '@langchain/openai'
import { z } from 'zod'
import { messageOf } from '@shared/errors'
import type { ChatMessage, ChatOptions, ChatReply, ChatRequest, ToolCall } from './chat'
import { type Feature, type Rebuff, statusIn } from './failures'
import { parseJsonReply, withoutReasoning } from './reply-text'
import { estimateInputTokens, estimateTokens } from './tokens'

export interface Endpoint {
  baseUrl: string
  model: string
  apiKey: string | null
  fetch: typeof fetch
  /** How long the server may stay silent. */
  stallMs: number
}

/** Well past any honest reply, for a server that ignores the output limit while its model loops. */
const RUNAWAY_CHARACTERS_PER_TOKEN = 12

/** One streamed request, with no retry. Rejects only when aborted. */
export async function streamOnce(
  endpoint: Endpoint,
  request: ChatRequest,
  features: ReadonlySet<Feature>,
  { signal, onText }: ChatOptions,
): Promise<ChatReply | Rebuff> {
  const stop = new AbortController()
  const watchdog = setTimeout(() => stop.abort(new Error('it stayed silent for too long')), endpoint.stallMs)
  const seen: { rebuff?: Rebuff } = {}
  // The library turns error bodies into lossy exceptions, so they are read here first.
  const inspectingFetch: typeof fetch = async (url, init) => {
    const headers = new Headers(init?.headers)
    if (endpoint.apiKey === null) headers.delete('authorization')
    const response = await endpoint.fetch(url, { ...init, headers })
    if (response.ok && !/json$|html/.test(response.headers.get('content-type')?.split(';')[0] ?? '')) return response
    const body = await response.text()
    const status = response.ok ? (statusIn(body) ?? response.status) : response.status
    seen.rebuff = { status, body, headers: response.headers }
    throw new Error(`HTTP ${status}`)
  }

  try {
    const stream = await clientFor({ ...endpoint, fetch: inspectingFetch }, request, features).stream(
      request.messages.map(toLangChain),
      {
        signal: AbortSignal.any([signal, stop.signal]),
        tools: request.tools?.map(({ name, description, schema }) => ({
          type: 'function',
          function: { name, description, parameters: schema },
        })),
        response_format:
          request.json && features.has('json-schema')
            ? { type: 'json_schema', json_schema: { ...request.json, strict: true } }
            : undefined,
      },
    )
    let message: AIMessageChunk | undefined
    let isRunaway = false
    for await (const chunk of stream) {
      watchdog.refresh()
      message = message?.concat(chunk) ?? chunk
      if (chunk.text !== '') onText?.(withoutReasoning(message.text))
      const length = message.text.length + (message.tool_call_chunks?.at(-1)?.args?.length ?? 0)
      isRunaway = length > request.maxOutputTokens * RUNAWAY_CHARACTERS_PER_TOKEN
      if (isRunaway) break
    }
    if (message === undefined) throw new Error('the reply was empty')
    return toReply(endpoint.model, request, message, isRunaway)
  } catch (error) {
    signal.throwIfAborted()
    return seen.rebuff ?? { status: null, body: rootCauseOf(stop.signal.reason ?? error), headers: new Headers() }
  } finally {
    clearTimeout(watchdog)
    stop.abort()
  }
}

/** `ChatOpenAI` would move some model names to an API that compatible servers lack. */
function clientFor(endpoint: Endpoint, request: ChatRequest, features: ReadonlySet<Feature>): ChatOpenAICompletions {
  return new ChatOpenAICompletions({
    model: endpoint.model,
    // The SDK insists on a key, though local servers need none. This one is never sent.
    apiKey: endpoint.apiKey ?? 'unused',
    configuration: { baseURL: endpoint.baseUrl, fetch: endpoint.fetch },
    maxRetries: 0,
    streamUsage: features.has('stream-usage'),
    ...(features.has('max-tokens')
      ? { maxTokens: request.maxOutputTokens }
      : { modelKwargs: { max_completion_tokens: request.maxOutputTokens } }),
  })
}

function toLangChain(message: ChatMessage): BaseMessage {
  switch (message.role) {
    case 'system':
      return new SystemMessage(message.text)
    case 'user':
      return new HumanMessage(message.text)
    case 'tool':
      return new ToolMessage({ content: message.text, tool_call_id: message.toolCallId })
    case 'assistant':
      return new AIMessage({
        content: message.text,
        tool_calls: message.toolCalls.map(({ id, name, arguments: text }) => ({
          id,
          name,
          args: parseJsonReply(text, z.record(z.string(), z.unknown())) ?? {},
        })),
      })
  }
}

function toReply(model: string, request: ChatRequest, message: AIMessageChunk, isRunaway: boolean): ChatReply {
  const toolCalls = (message.tool_call_chunks ?? []).map((call, index): ToolCall => ({
    id: call.id || `call_${request.messages.length}_${index}`,
    name: call.name ?? '',
    arguments: call.args || '{}',
  }))
  const written = message.text + toolCalls.map((call) => call.arguments).join('')
  return {
    ok: true,
    model,
    text: withoutReasoning(message.text),
    toolCalls,
    truncated: isRunaway || message.response_metadata.finish_reason === 'length',
    usage: {
      inputTokens: message.usage_metadata?.input_tokens ?? estimateInputTokens(request),
      outputTokens: message.usage_metadata?.output_tokens ?? estimateTokens(written),
      costUsd: null,
    },
  }
}

function rootCauseOf(error: unknown): string {
  if (error instanceof AggregateError) return rootCauseOf(error.errors[0])
  return error instanceof Error && error.cause ? rootCauseOf(error.cause) : messageOf(error)
}
