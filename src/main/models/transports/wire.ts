import type { ChatOpenAIFields } from '@langchain/openai'
import { z } from 'zod'
import { isHosted, nameOf, providerOf, type ProviderAccess } from '../../platform/providers'
import { jsonOrNull } from '../../text/json'
import {
  parseJsonReply,
  picturesIn,
  type AssistantMessage,
  type ChatMessage,
  type JsonShape,
  type ToolCall,
  type ToolSpec,
} from '../chat'
import { midStreamError, ProviderError } from '../provider-error'
import type { Exchange } from './transport'

/** The client libraries would give up after ten minutes, which a model on a CPU may need. `attempt` watches for silence. */
export const NO_TIMEOUT_MS = 2 ** 31 - 1

/** All that is sent. Client libraries would add what they find in the environment, meant for another server. */
export function headersFor({ provider, key, workspace }: ProviderAccess): Headers {
  const headers = new Headers({ 'content-type': 'application/json' })
  if (providerOf(provider).api === 'anthropic') {
    headers.set('anthropic-version', '2023-06-01')
    if (key !== null) headers.set('x-api-key', key)
    if (workspace) headers.set('anthropic-workspace-id', workspace)
  } else if (key !== null) {
    headers.set('authorization', `Bearer ${key}`)
    // Azure documents the bearer form for Entra tokens, which are JWTs, and this header for keys.
    if (provider === 'azure' && !key.startsWith('eyJ')) headers.set('api-key', key)
  }
  return headers
}

/** For LangChain's OpenAI clients. The SDK insists on a key; the real one is added by `send`. */
export function clientOptions({ address }: ProviderAccess, send: typeof fetch): ChatOpenAIFields {
  const configuration = { baseURL: address, fetch: send, logLevel: 'off' } as const
  return { apiKey: 'unused', configuration, maxRetries: 0, timeout: NO_TIMEOUT_MS }
}

const streamErrorSchema = z.object({ error: z.union([z.string(), z.looseObject({})]) })

/** The OpenAI SDK throws an error event of a stream with the event's `error` on it. */
export function fromStreamError(error: unknown, { transcript }: Exchange): unknown {
  const inStream = streamErrorSchema.safeParse(error)
  return inStream.success ? midStreamError(inStream.data.error, transcript.headers) : error
}

/**
 * Runs `talk` with a fetch that passes on only a stream. Client libraries turn any other answer into a lossy exception,
 * so it is kept here, and is what the promise rejects with.
 */
export async function withStreamingFetch(
  exchange: Exchange,
  talk: (send: typeof fetch) => Promise<void>,
): Promise<void> {
  let failure: unknown
  const send: typeof fetch = async (url, init) => {
    try {
      const response = await exchange.fetch(url, { ...init, headers: headersFor(exchange.access) })
      exchange.transcript.headers = response.headers
      const isStream = !/[/+]json\b|html/.test(response.headers.get('content-type') ?? '')
      if (!response.ok || !isStream) throw new ProviderError(response.status, await response.text(), response.headers)
      exchange.transcript.add()
      return response
    } catch (error) {
      failure = error
      throw error
    }
  }
  await talk(send).catch((error: unknown) => Promise.reject(failure ?? error))
}

/** The request's own tools, or the one whose arguments are the JSON that is wanted. */
export function toolsOf({ request, features }: Exchange): ToolSpec[] {
  if (request.json && features.has('json-tool')) return [{ ...request.json, description: 'Gives the answer.' }]
  return request.tools ?? []
}

/** With the schema in the instructions, unless the server is sure to take it another way. */
export function messagesOf({ access, request: { messages, json }, features }: Exchange): ChatMessage[] {
  const isSentApart = features.has('json-schema') || features.has('json-tool')
  if (!json || (isSentApart && !providerOf(access.provider).mayIgnoreSchema)) return messages
  const demand = `Reply with one JSON object of this schema: ${JSON.stringify(json.schema)}`
  const [first, ...rest] = messages
  if (first?.role !== 'system') return [{ role: 'system', text: demand }, ...messages]
  return [{ role: 'system', text: `${first.text}\n\n${demand}` }, ...rest]
}

export const JPEG_URL = 'data:image/jpeg;base64,'

/**
 * For an API that is sure to show pictures only in a user's message. Such a message cannot come between one turn's tool
 * results, so it follows the last of them, with the pictures of them all.
 */
export function picturesAfter(
  messages: ChatMessage[],
  index: number,
  exchange: Exchange,
): { text: string; images: string[] } | null {
  if (messages[index + 1]?.role === 'tool') return null
  const first = messages.findLastIndex(({ role }, at) => at <= index && role !== 'tool') + 1
  const images = picturesIn(messages.slice(first, index + 1)).flatMap((picture) => exchange.images.get(picture) ?? [])
  return images.length > 0 ? { text: 'The pictures of the tool results above, in order.', images } : null
}

/** Servers refuse a conversation that holds a model's own broken JSON. */
export function argumentsOf(call: ToolCall): Record<string, unknown> {
  return parseJsonReply(call.arguments, z.looseObject({})) ?? {}
}

/** Signed or encrypted reasoning means nothing to any model but the one that made it. */
export function echoOf<Data>(
  { echo }: AssistantMessage,
  exchange: Exchange,
  schema: z.ZodType<Data>,
): Data | undefined {
  if (!exchange.features.has('echo') || echo?.model !== nameOf(exchange.access)) return undefined
  return schema.safeParse(jsonOrNull(echo.data)).data
}

/** The schema as this server's strict mode takes it. A local server's grammar enforces bounds, which small models need. */
export function strictFormat({ access }: Exchange, { name, schema }: JsonShape): JsonShape & { strict: true } {
  return {
    name,
    schema: isHosted(access) || access.provider === 'openai' ? strictSchema(schema) : schema,
    strict: true,
  }
}

type Schema = Record<string, unknown>

const objectSchema = z.record(z.string(), z.unknown())

/** Some strict modes refuse each of these, so they are said in words instead. */
const BOUNDS = /^(?:(?:exclusiveM|m)(?:in|ax)imum|m(?:in|ax)(?:Length|Items)|multipleOf|pattern|format)$/

/** The schema as every provider's strict mode takes it: each field required, no others, no defaults and no bounds. */
export function strictSchema(schema: Schema): Schema {
  const strict: Schema = {}
  const bounds: string[] = []
  for (const [keyword, value] of Object.entries(schema)) {
    if (BOUNDS.test(keyword)) bounds.push(`${keyword} ${JSON.stringify(value)}`)
    else if (keyword === 'properties' || keyword === '$defs') strict[keyword] = eachOf(objectSchema.parse(value))
    else if (keyword === 'anyOf' || keyword === 'oneOf')
      strict.anyOf = objectSchema.array().parse(value).map(strictSchema)
    else if (keyword === 'items') strict.items = nested(value)
    else if (keyword === 'const') strict.enum = [value]
    else if (keyword !== 'default') strict[keyword] = value
  }
  const description = typeof schema.description === 'string' ? `${schema.description} ` : ''
  if (bounds.length > 0) strict.description = `${description}(${bounds.join(', ')})`
  if (schema.properties === undefined) return strict
  return { ...strict, required: Object.keys(objectSchema.parse(schema.properties)), additionalProperties: false }
}

function eachOf(schemas: Schema): Schema {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, nested(schema)]))
}

function nested(value: unknown): unknown {
  const schema = objectSchema.safeParse(value)
  return schema.success ? strictSchema(schema.data) : value
}
