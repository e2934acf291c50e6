import { z } from 'zod'
import type { Output } from '@shared/contract/ipc'
import { chatOutcomeSchema, toolCallSchema } from '../../models/chat'

type Passage = Output<'getCall'>['request'][number]

const requestSchema = z.object({
  messages: z.array(z.object({ role: z.string(), text: z.string(), toolCalls: z.array(toolCallSchema).default([]) })),
  tools: z.array(z.unknown()).optional(),
  json: z.unknown().optional(),
})

/** A recorded call as a person would read it. */
export function describeExchange(call: { kind: string; request: unknown; result: unknown }): Output<'getCall'> {
  if (call.kind !== 'model')
    return { request: [asJson('Request', call.request)], reply: [asJson('Result', call.result)] }
  const { messages, tools, json } = requestSchema.parse(call.request)
  const outcome = chatOutcomeSchema.parse(call.result)
  return {
    request: [
      ...messages.flatMap((message) => said(message.role, message)),
      ...(tools ? [asJson('tools', tools)] : []),
      ...(json ? [asJson('reply format', json)] : []),
    ],
    reply: outcome.ok ? said('assistant', outcome) : [{ label: 'failed', text: outcome.reason }],
  }
}

export function asJson(label: string, value: unknown): Passage {
  return { label, text: JSON.stringify(value, null, 2) ?? 'null' }
}

function said(role: string, message: { text: string; toolCalls: z.infer<typeof toolCallSchema>[] }): Passage[] {
  return [
    ...(message.text === '' ? [] : [{ label: role, text: message.text }]),
    ...message.toolCalls.map((call) => ({ label: `${role} calls ${call.name}`, text: call.arguments })),
  ]
}
