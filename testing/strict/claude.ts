import { createHash } from 'node:crypto'
import { imageSize } from 'image-size'
import { anthropicError } from '../provider-errors'
import { anthropicEvent, type Answer } from '../provider-servers'
import { tokensIn, withImagesApart, type WireMessage } from '../scripted-model'
import { type Dialect, unknownField } from './strict-provider'

interface Block {
  type: string
  text?: string
  id?: string
  name?: string
  input?: unknown
  signature?: string
  tool_use_id?: string
  content?: string | Block[]
  source?: { media_type: string; data: string }
}
interface Body {
  model: string
  system?: string | Block[]
  tools?: { name: string }[]
  messages: { role: string; content: Block[] }[]
  max_tokens: number
  tool_choice?: { type: string }
  output_config?: { effort?: string }
  cache_control?: object
}

const FIELDS = 'model max_tokens stream system messages tools tool_choice output_config cache_control'
const SHORTEST_CACHED_TOKENS = 512
const THINKING_TOKENS = { low: 600, otherwise: 9_000 }

/** Claude 5.5: it always thinks within `max_tokens`, binds each thought to all that came before it, and caches on request. */
export function claude(): Dialect {
  const cache = new Set<string>()
  let ids = 0
  return async ({ path, body: wire }, play) => {
    if (path !== '/v1/messages') return anthropicError(404, 'not_found_error', 'Not found')
    const body = wire as unknown as Body
    const fault = faultIn(body)
    if (fault) return anthropicError(400, 'invalid_request_error', fault)

    const { text, calls } = await play({ model: body.model, ...asChat(body) })
    const thinkingTokens = THINKING_TOKENS[body.output_config?.effort === 'low' ? 'low' : 'otherwise']
    const outputTokens = thinkingTokens + tokensIn([text, calls])
    const isCut = outputTokens > body.max_tokens
    const signature = digestOf(body, body.messages.length)
    const blocks: object[][] = [
      [
        { type: 'thinking', thinking: '' },
        { type: 'signature_delta', signature },
      ],
    ]
    const remark = text || 'I will look further. '.repeat(60)
    if (!isCut)
      blocks.push([
        { type: 'text', text: '' },
        { type: 'text_delta', text: remark },
      ])
    for (const { name, arguments: partial_json } of isCut ? [] : calls)
      blocks.push([
        { type: 'tool_use', id: `toolu_${++ids}`, name, input: {} },
        { type: 'input_json_delta', partial_json },
      ])
    const stop_reason = isCut ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn'
    return stream(blocks, inputUsage(body, cache), stop_reason, Math.min(outputTokens, body.max_tokens))
  }
}

function faultIn(body: Body): string | undefined {
  const extra = unknownField(body, FIELDS)
  if (extra) return `${extra}: Extra inputs are not permitted`
  if (body.tool_choice && body.tool_choice.type !== 'auto') return 'tool_choice: forced tool use is not supported'
  const images = body.messages
    .flatMap(({ content }) => content.flatMap((block) => (Array.isArray(block.content) ? block.content : block)))
    .flatMap(({ source }) => source ?? [])
  for (const { media_type, data } of images) {
    const { width, height, type } = imageSize(Buffer.from(data, 'base64'))
    if (type !== 'jpg' || media_type !== 'image/jpeg') return 'Image does not match the provided media type'
    if (Math.max(width, height) > (images.length > 20 ? 2_000 : 8_000))
      return 'At least one of the image dimensions exceed max allowed size'
  }
  for (const [index, { content }] of body.messages.entries()) {
    if (content.some(({ type, text }) => type === 'text' && !text?.trim()))
      return 'text content blocks must be non-empty'
    if (content.some(({ type, signature }) => type === 'thinking' && signature !== digestOf(body, index)))
      return `messages.${index}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`
    const answered = (body.messages[index + 1]?.content ?? []).map(({ tool_use_id }) => tool_use_id)
    if (content.some(({ type, id }) => type === 'tool_use' && !answered.includes(id)))
      return `messages.${index}: tool_use ids were found without tool_result blocks immediately after`
  }
  return undefined
}

/** Of everything before message `count`, but for the marks that ask for caching. */
function digestOf({ system, tools, messages }: Body, count: number): string {
  const prefix = JSON.stringify([system, tools, messages.slice(0, count)], (key, value: unknown) =>
    key === 'cache_control' ? undefined : value,
  )
  return createHash('sha256').update(prefix).digest('base64')
}

function inputUsage(body: Body, cache: Set<string>): object {
  const sizeOf = (count: number): number => tokensIn([body.system, body.tools, body.messages.slice(0, count)])
  const total = sizeOf(body.messages.length)
  if (!body.cache_control || total < SHORTEST_CACHED_TOKENS) return { input_tokens: total }
  const known = body.messages.findLastIndex((_, index) => cache.has(digestOf(body, index + 1)))
  const read = known === -1 ? 0 : sizeOf(known + 1)
  cache.add(digestOf(body, body.messages.length))
  return { input_tokens: 0, cache_read_input_tokens: read, cache_creation_input_tokens: total - read }
}

function asChat({ system = '', tools, messages }: Body): {
  messages: WireMessage[]
  tools?: { function: { name: string } }[]
} {
  const textOf = (blocks: Block[]): string => blocks.map(({ text }) => text ?? '').join('')
  const turns = messages.flatMap(({ role, content }): WireMessage[] => {
    const results = content.filter(({ type }) => type === 'tool_result')
    if (results.length > 0)
      return results.map((result) => withImagesApart({ role: 'tool', content: result.content ?? '' }))
    const tool_calls = content
      .filter(({ type }) => type === 'tool_use')
      .map(({ id = '', name = '', input }) => ({ id, function: { name, arguments: JSON.stringify(input) } }))
    return [{ role, content: textOf(content), tool_calls }]
  })
  return {
    messages: [{ role: 'system', content: typeof system === 'string' ? system : textOf(system) }, ...turns],
    tools: tools?.map((tool) => ({ function: tool })),
  }
}

function stream(blocks: object[][], usage: object, stop_reason: string, output_tokens: number): Answer {
  return {
    pieces: [
      anthropicEvent('message_start', { message: { role: 'assistant', usage } }),
      ...blocks.flatMap(([content_block, delta], index) => [
        anthropicEvent('content_block_start', { index, content_block }),
        anthropicEvent('content_block_delta', { index, delta }),
        anthropicEvent('content_block_stop', { index }),
      ]),
      anthropicEvent('message_delta', { delta: { stop_reason }, usage: { output_tokens } }),
      anthropicEvent('message_stop'),
    ],
  }
}
