import { type Answer, event, refusal } from '../provider-servers'
import { tokensIn, withImagesApart, type WireBody, type WireMessage } from '../scripted-model'
import { faultIn } from '../wire-rules'
import { chatStream } from './chat-completions'
import { type Dialect, type Play, unknownField } from './strict-provider'

interface Item {
  type?: string
  id?: string
  role?: string
  phase?: string
  content?: string | { text: string }[]
  encrypted_content?: string
  call_id?: string
  name?: string
  arguments?: string
  output?: string | { type: string }[]
}
interface ResponsesBody {
  model: string
  input: Item[]
  tools?: { name: string }[]
  store?: boolean
  max_output_tokens: number
  reasoning?: { effort: string }
}

const FIELDS = 'model input tools tool_choice text reasoning max_output_tokens stream store include'
const NO_NONE =
  "Unsupported value: 'none' is not supported with this model. Supported values are: 'low', 'medium', 'high', and 'xhigh'."
const reasoningTokensAt = (effort: unknown): number => (effort === 'low' ? 600 : 2_500)

let ids = 0

/** GPT-6 Astra, under whatever name: it always reasons, and calls functions only through the Responses API. */
export const astra: Dialect = async ({ path, body: wire }, play) => {
  if (path.endsWith('/responses')) return respond(wire as unknown as ResponsesBody, play)
  const body = wire as WireBody
  if ('max_tokens' in body)
    return refusal(
      400,
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    )
  if (body.reasoning_effort === 'none') return refusal(400, NO_NONE)
  if (body.tools)
    return refusal(
      400,
      `Function tools with reasoning_effort are not supported for ${body.model} in /v1/chat/completions.`,
    )
  const fault = faultIn(body)
  if (fault) return refusal(400, fault)
  const said = await play(body)
  const reasoningTokens = reasoningTokensAt(body.reasoning_effort)
  const usage = { completion_tokens_details: { reasoning_tokens: reasoningTokens } }
  return chatStream(body, said, { deltas: [{ content: said.text }], reasoningTokens, usage })
}

async function respond(body: ResponsesBody, play: Play): Promise<Answer> {
  const chat = {
    model: body.model,
    messages: asChat(body.input),
    tools: body.tools?.map((tool) => ({ function: tool })),
  }
  const fault =
    faultInResponses(body) ?? faultIn({ ...chat, messages: chat.messages.map((one) => ({ ...one, images: [] })) })
  if (fault) return refusal(400, fault)

  const { text, calls } = await play(chat)
  const message = (phase: string, words: string): Item => {
    return {
      type: 'message',
      id: `msg_${++ids}`,
      role: 'assistant',
      phase,
      content: [{ type: 'output_text', text: words }] as never,
    }
  }
  const reasoning = { type: 'reasoning', id: `rs_${++ids}`, summary: [], encrypted_content: `sealed rs_${ids}` }
  const reasoning_tokens = reasoningTokensAt(body.reasoning?.effort)
  const output_tokens = reasoning_tokens + tokensIn([text, calls])
  const isCut = output_tokens > body.max_output_tokens
  const said = [
    message('commentary', 'Let me see.'),
    ...calls.map((call) => ({ type: 'function_call', id: `fc_${++ids}`, call_id: `call_${ids}`, ...call })),
    ...(calls.length === 0 ? [message('final_answer', text)] : []),
  ]
  const usage = {
    input_tokens: tokensIn([body.input, body.tools]),
    input_tokens_details: { cached_tokens: body.input.length > 2 ? tokensIn(body.input.slice(0, 2)) : 0 },
    output_tokens: Math.min(output_tokens, body.max_output_tokens),
    output_tokens_details: { reasoning_tokens },
  }
  const ending = isCut
    ? { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }
    : { status: 'completed' }
  return {
    pieces: [
      event({ type: 'response.created', response: { status: 'in_progress', output: [] } }),
      event({ type: 'response.output_item.added', item: { ...reasoning, encrypted_content: 'unfinished' } }),
      ...[reasoning, ...(isCut ? [] : said)].flatMap((item: Item) => [
        ...(item.type === 'message' ? [event({ type: 'response.output_text.delta', delta: textOf(item) })] : []),
        event({ type: 'response.output_item.done', item }),
      ]),
      event({ type: `response.${ending.status}`, response: { ...ending, output: [], usage } }),
    ],
  }
}

function faultInResponses(body: ResponsesBody): string | undefined {
  const extra = unknownField(body, FIELDS)
  if (extra) return `Unknown parameter: '${extra}'.`
  if (body.reasoning?.effort === 'none') return NO_NONE
  if (body.store !== false) return 'This stand-in stores nothing, and neither may the real one.'
  for (const [index, { type, id, phase, encrypted_content, output }] of body.input.entries()) {
    if (Array.isArray(output) && output.some((part) => !/^input_(?:text|image)$/.test(part.type)))
      return `Invalid value in input[${index}].output. Supported values are: 'input_text' and 'input_image'.`
    if (type === 'reasoning' && encrypted_content !== `sealed ${id}`)
      return `The encrypted content for item ${id} could not be verified.`
    if (id?.startsWith('msg_') && !phase) return `Item '${id}' has lost its phase.`
    if (id?.startsWith('msg_') && body.input[index - 1]?.type !== 'reasoning')
      return `Item '${id}' of type 'message' was provided without its required 'reasoning' item.`
  }
  return undefined
}

function textOf({ content = '' }: Item): string {
  return typeof content === 'string' ? content : content.map(({ text }) => text).join('')
}

function asChat(input: Item[]): WireMessage[] {
  const messages: WireMessage[] = []
  for (const item of input) {
    const { type, role, call_id: id = '', name = '', arguments: args = '', output = '' } = item
    if (role) messages.push({ role, content: textOf(item) })
    if (type === 'function_call_output')
      messages.push(withImagesApart({ role: 'tool', tool_call_id: id, content: output }))
    if (type !== 'function_call') continue
    if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', content: '' })
    const turn = messages.at(-1)!
    turn.tool_calls = [...(turn.tool_calls ?? []), { id, function: { name, arguments: args } }]
  }
  return messages
}
