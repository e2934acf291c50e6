import { z } from 'zod'
import { modelNameOf } from '@shared/contract/model-words'
import type { ModelTest } from '@shared/contract/providers'
import { UserError } from '@shared/errors'
import { timeLimit } from '../../platform/time'
import { parseJsonReply, type ChatMessage, type ChatReply, type ChatRequest, type JsonShape } from '../chat'
import type { ModelClient } from './model-client'

/** Enough for a local server to load its model. */
const PROBE_MS = 3 * 60_000

const SYSTEM: ChatMessage = { role: 'system', text: 'You are being tested. Do exactly as you are asked.' }
const ANSWER = z.object({ answer: z.string() })

const WITH_TOOL: ChatRequest = {
  messages: [SYSTEM, { role: 'user', text: 'Call the search tool with the query "ferry", then say what it found.' }],
  tools: [{ name: 'search', description: 'Searches for keywords.', schema: objectOf('query') }],
  maxOutputTokens: 200,
}
const WITH_SCHEMA: ChatRequest = {
  messages: [SYSTEM, { role: 'user', text: 'Reply in JSON: {"answer": "OK"}' }],
  json: { name: 'answer', schema: objectOf('answer') },
  maxOutputTokens: 200,
}

/**
 * Makes each kind of call that research needs, on the path that a run's calls take: one for JSON, one for a tool call,
 * and one that sends the tool's result back.
 */
export async function probe(client: ModelClient, closing: AbortSignal): Promise<ModelTest> {
  const { access, timing } = client.route
  const model = modelNameOf(access)
  const deadline = timeLimit(PROBE_MS)
  const startedAt = timing.now()

  async function ask(request: ChatRequest, failure: string): Promise<ChatReply> {
    const result = await client.ask(request, { signal: AbortSignal.any([closing, deadline]) }, 'none')
    if (result.end === 'reply') return result.reply
    throw new UserError(result.end === 'declined' ? `${model} ${failure}: ${result.reason}.` : client.cooldown?.reason)
  }

  try {
    const json = await ask(WITH_SCHEMA, 'gave no answer')
    if (parseJsonReply(json.text, ANSWER) === null)
      throw new UserError(`${model} answered, but not with the JSON that it was asked for. Choose another model.`)
    const { text, toolCalls, echo } = await ask(WITH_TOOL, 'cannot call tools, which research needs')
    if (toolCalls.length === 0)
      throw new UserError(`${model} answered, but called no tool, which research needs. Choose another model.`)
    const results = toolCalls.map(({ id }): ChatMessage => ({ role: 'tool', toolCallId: id, text: 'One ferry.' }))
    const messages = [...WITH_TOOL.messages, { role: 'assistant' as const, text, toolCalls, echo }, ...results]
    await ask({ ...WITH_TOOL, messages }, 'called a tool, but could not be given its result')
  } catch (error) {
    if (error instanceof UserError) return { ok: false, message: error.message }
    if (!deadline.aborted) throw error
    return { ok: false, message: `${model} did not finish within three minutes. It may be too slow for research.` }
  }
  const seconds = Math.max(0.1, (timing.now() - startedAt) / 1000).toFixed(1)
  const caveat =
    client.route.price() === null ? ' Its price is unknown, so a cost cap needs one entered in Settings.' : ''
  return { ok: true, message: `${model} answered in JSON and called a tool, in ${seconds} s.${caveat}` }
}

function objectOf(field: string): JsonShape['schema'] {
  return { type: 'object', properties: { [field]: { type: 'string' } }, required: [field], additionalProperties: false }
}
