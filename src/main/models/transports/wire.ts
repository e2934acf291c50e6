import { z } from 'zod'
import { jsonOrNull } from '../../json-or-null'
import { type ProviderAccess, PROVIDERS } from '../../providers'
import type { ChatMessage, ToolCall, ToolSpec } from '../chat'
import { Rebuff } from '../rebuff'
import { parseJsonReply } from '../reply-text'
import type { Exchange } from './transport'

/** The client libraries would give up after ten minutes, which a model on a CPU may need. `attempt` watches for silence. */
export const NO_TIMEOUT_MS = 2 ** 31 - 1

/** All that is sent. Client libraries would add what they find in the environment, meant for another server. */
export function headersFor({ provider, key }: ProviderAccess): Headers {
  const headers = new Headers({ 'content-type': 'application/json' })
  if (PROVIDERS[provider].api === 'anthropic') {
    headers.set('anthropic-version', '2023-06-01')
    if (key !== null) headers.set('x-api-key', key)
  } else if (key !== null) headers.set('authorization', `Bearer ${key}`)
  return headers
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
      if (!response.ok || !isStream) throw new Rebuff(response.status, await response.text(), response.headers)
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
  if (!json || (isSentApart && !PROVIDERS[access.provider].mayIgnoreSchema)) return messages
  const demand = `Reply with one JSON object of this schema: ${JSON.stringify(json.schema)}`
  const [first, ...rest] = messages
  if (first?.role !== 'system') return [{ role: 'system', text: demand }, ...messages]
  return [{ role: 'system', text: `${first.text}\n\n${demand}` }, ...rest]
}

/** Servers refuse a conversation that holds a model's own broken JSON. */
export function argumentsOf(call: ToolCall): Record<string, unknown> {
  return parseJsonReply(call.arguments, z.looseObject({})) ?? {}
}

/** A signature means nothing to any model but the one that made it. */
export function echoOf<Data>(call: ToolCall | undefined, model: string, schema: z.ZodType<Data>): Data | undefined {
  return call?.echo?.model === model ? schema.safeParse(jsonOrNull(call.echo.data)).data : undefined
}
