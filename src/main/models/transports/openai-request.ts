import type { OpenAIClient } from '@langchain/openai'
import { z } from 'zod'
import { PROVIDERS } from '../../providers'
import type { ChatMessage, ToolCall } from '../chat'
import { effortFor } from '../features'
import { strictSchema } from './strict-schema'
import type { Exchange } from './transport'
import { argumentsOf, echoOf, messagesOf, toolsOf } from './wire'

/** Gemini signs a call in `extra_content`. OpenRouter carries such signatures in the message's `reasoning_details`. */
const echoSchema = z.object({ extra_content: z.unknown().optional(), reasoning_details: z.unknown().optional() })

/** Never with a temperature: reasoning models refuse one, and the others' defaults serve. */
export function bodyOf(exchange: Exchange): OpenAIClient.ChatCompletionCreateParams {
  const { access, request, features } = exchange
  const { kind, cannotStreamSchema, structuredExtras } = PROVIDERS[access.provider]
  const tools = toolsOf(exchange)
  const json = features.has('json-schema') ? request.json : undefined
  const effort = features.has('effort') ? effortFor(access.model, tools.length > 0) : null
  const body: OpenAIClient.ChatCompletionCreateParamsNonStreaming = {
    model: access.model,
    messages: messagesOf(exchange).map((message) => toWire(message, exchange)),
    [features.has('max-tokens') ? 'max_tokens' : 'max_completion_tokens']: request.maxOutputTokens,
    ...(effort && { reasoning_effort: effort }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, schema }) => ({
        type: 'function',
        function: { name, description, parameters: schema },
      })),
    }),
    // Local servers read only the string form. There is one tool, so it comes to the same.
    ...(features.has('json-tool') && { tool_choice: 'required' }),
    ...(json && {
      response_format: {
        type: 'json_schema',
        // A local server's grammar enforces the bounds, which small models need.
        json_schema: {
          name: json.name,
          schema: kind === 'hosted' ? strictSchema(json.schema) : json.schema,
          strict: true,
        },
      },
    }),
    ...((json || tools.length > 0) && structuredExtras),
  }
  if (json && cannotStreamSchema) return body
  return { ...body, stream: true, ...(features.has('stream-usage') && { stream_options: { include_usage: true } }) }
}

function toWire(message: ChatMessage, { access }: Exchange): OpenAIClient.ChatCompletionMessageParam {
  if (message.role === 'tool') return { role: 'tool', content: message.text, tool_call_id: message.toolCallId }
  if (message.role !== 'assistant' || message.toolCalls.length === 0)
    return { role: message.role, content: message.text }

  const { foreignSignature } = PROVIDERS[access.provider]
  const standIn = foreignSignature && { google: { thought_signature: foreignSignature } }
  const echoIn = (call: ToolCall | undefined): z.infer<typeof echoSchema> =>
    echoOf(call, access.model, echoSchema) ?? {}
  const extras = { reasoning_details: echoIn(message.toolCalls[0]).reasoning_details }
  return {
    ...extras,
    role: 'assistant',
    content: message.text,
    tool_calls: message.toolCalls.map((call, index) => ({
      id: call.id,
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(argumentsOf(call)) },
      extra_content: echoIn(call).extra_content ?? (index === 0 ? standIn : undefined),
    })),
  }
}
