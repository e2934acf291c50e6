import type { WireBody, WireMessage } from './scripted-model'

const NAME = /^[\w-]{1,64}$/

type Schema = Record<string, unknown>

/** What OpenAI would refuse in this request. A test server that accepted it would hide a faulty client. */
export function faultIn(body: WireBody): string | null {
  const format = (body.response_format as { json_schema?: { name: string; schema: Schema } } | undefined)?.json_schema
  const tools = (body.tools ?? []).map((tool) => tool.function.name)
  const badName = [...tools, ...(format ? [format.name] : [])].find((name) => !NAME.test(name))
  if (badName !== undefined) return `The name ${badName} does not match ${NAME.source}.`
  if (new Set(tools).size < tools.length) return 'Tool names must be unique.'
  if (format && format.schema.type !== 'object') return 'The root of a response_format schema must be an object.'
  if (format && !isStrict(format.schema))
    return 'A strict response_format must require every field, and allow no others.'
  const hasImage = ({ content, images }: WireMessage): boolean =>
    !!images?.length || (Array.isArray(content) && JSON.stringify(content).includes('"image_url"'))
  if (body.messages.some((message) => message.role !== 'user' && hasImage(message)))
    return 'Invalid content part type: image_url'
  return faultInTurns(body.messages)
}

function isStrict(schema: Schema): boolean {
  const fields = (schema.properties ?? {}) as Record<string, Schema>
  const required = (schema.required ?? []) as string[]
  const isClosed = schema.additionalProperties === false && Object.keys(fields).every((name) => required.includes(name))
  const isTyped = ['type', 'anyOf', 'enum', '$ref'].some((keyword) => keyword in schema)
  const inner = [Object.values(fields), schema.items ?? [], schema.anyOf ?? []].flat() as Schema[]
  return isTyped && (schema.type !== 'object' || isClosed) && inner.every(isStrict)
}

function faultInTurns(messages: WireMessage[]): string | null {
  const unanswered = new Set<string | undefined>()
  for (const [index, { role, tool_calls: calls = [], tool_call_id: answered }] of messages.entries()) {
    if (role === 'tool' && !unanswered.delete(answered)) return `Message ${index} answers no call.`
    if (role !== 'tool' && unanswered.size > 0) break
    for (const { id } of calls) unanswered.add(id)
  }
  return unanswered.size > 0 ? 'Each call must be followed by its result.' : null
}
