import { createHash } from 'node:crypto'
import type { OpenAIClient } from '@langchain/openai'
import { z } from 'zod'
import { dialectOf } from '../../platform/providers'
import type { ChatMessage } from '../chat'
import { effortFields, usualOutputField } from '../reasoning'
import type { Exchange } from './transport'
import { argumentsOf, echoOf, messagesOf, strictFormat, toolsOf } from './wire'

/** Gemini signs each call in its `extra_content`. The other two are fields of the message: OpenRouter's and DeepSeek's. */
const echoSchema = z.object({
  extra_contents: z.unknown().array(),
  reasoning_details: z.unknown().optional(),
  reasoning_content: z.string().optional(),
})
export type ChatEcho = z.infer<typeof echoSchema>

/** Never with a temperature: reasoning models refuse one, and the others' defaults serve. */
export function bodyOf(exchange: Exchange): OpenAIClient.ChatCompletionCreateParams {
  const { access, request, features, reasons } = exchange
  const { cannotStreamSchema, structuredExtras } = dialectOf(access)
  const tools = toolsOf(exchange)
  const json = features.has('json-schema') ? request.json : undefined
  const isMaxTokens = (usualOutputField(access) === 'max_tokens') === features.has('output-field')
  // OpenRouter caches for Claude only when asked to, and for other models unasked.
  const isCached = features.has('cache') && request.tools && access.provider === 'openrouter'
  const body: OpenAIClient.ChatCompletionCreateParamsNonStreaming = {
    model: access.model,
    messages: messagesOf(exchange).map((message) => toWire(message, exchange)),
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

function toWire(message: ChatMessage, exchange: Exchange): OpenAIClient.ChatCompletionMessageParam {
  const { foreignSignature, needsReasoningBack, hasShortCallIds } = dialectOf(exchange.access)
  const idOf = (id: string): string =>
    hasShortCallIds && !/^[a-z\d]{9}$/i.test(id) ? createHash('sha256').update(id).digest('hex').slice(0, 9) : id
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
