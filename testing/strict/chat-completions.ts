import { type Answer, delta, DONE, event, refusal } from '../provider-servers'
import { tokensIn, type WireBody } from '../scripted-model'
import { faultIn } from '../wire-rules'
import { type Dialect, type Said, unknownField } from './strict-provider'

let ids = 0

interface Form {
  /** The deltas that carry the reasoning and the text. */
  deltas: object[]
  reasoningTokens: number
  usage?: object
}

/** A stream that keeps to the output limit, which reasoning counts towards. */
export function chatStream(body: WireBody, said: Said, { deltas, reasoningTokens, usage }: Form): Answer {
  const limit = Number(body.max_tokens ?? body.max_completion_tokens)
  const wanted = reasoningTokens + tokensIn(said)
  const [prompt_tokens, completion_tokens] = [tokensIn([body.messages, body.tools]), Math.min(wanted, limit)]
  const counted = event({ choices: [], usage: { prompt_tokens, completion_tokens, ...usage } })
  if (wanted > limit) return { pieces: [delta({}, 'length'), counted, DONE] }
  const calls = said.calls.map((call, index) => {
    return delta({ tool_calls: [{ index, id: String(++ids).padStart(9, 'c'), type: 'function', function: call }] })
  })
  const end = delta({}, calls.length > 0 ? 'tool_calls' : 'stop')
  return { pieces: [...deltas.map((change) => delta(change)), ...calls, end, counted, DONE] }
}

function formatOf(body: WireBody): string | undefined {
  return (body.response_format as { type: string } | undefined)?.type
}

/** Thinks unless told not to, wants that back with each tool turn, and has JSON mode but no schemas. */
export const deepSeek: Dialect = async ({ body: wire }, play) => {
  const body = wire as WireBody
  const hasThinking = (message: object): boolean => 'reasoning_content' in message
  const fault = formatOf(body) === 'json_schema' ? 'This response_format type is unavailable now' : faultIn(body)
  if (fault) return refusal(400, fault)
  if (formatOf(body) === 'json_object' && !/json/i.test(JSON.stringify(body.messages)))
    return refusal(
      400,
      "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'.",
    )
  if (body.messages.some(({ content }) => Array.isArray(content)))
    return refusal(400, 'Failed to deserialize the JSON body: unknown variant `image_url`, expected `text`')
  if (body.tool_choice === 'required') return refusal(400, 'Thinking mode does not support this tool_choice')
  if (!body.messages.filter(({ tool_calls }) => tool_calls).every(hasThinking))
    return refusal(400, 'The `reasoning_content` in the thinking mode must be passed back to the API.')
  const said = await play(body)
  return chatStream(body, said, {
    deltas: [{ reasoning_content: 'Let me ' }, { reasoning_content: 'think.' }, { content: said.text }],
    reasoningTokens: body.reasoning_effort === 'low' ? 600 : 9_000,
    usage: { prompt_cache_hit_tokens: body.messages.length > 2 ? 64 : 0 },
  })
}

const MISTRAL_FIELDS = 'model messages max_tokens stream tools tool_choice response_format'

/** Refuses any field that it does not know, and gives a reasoning model's reply as chunks. */
export const mistral: Dialect = async ({ body: wire }, play) => {
  const body = wire as WireBody
  const extra = [
    unknownField(body, MISTRAL_FIELDS),
    ...body.messages.map((message) => unknownField(message, 'role content tool_calls tool_call_id')),
  ].find(Boolean)
  if (extra) {
    const detail = [{ type: 'extra_forbidden', loc: ['body', extra], msg: 'Extra inputs are not permitted' }]
    return { status: 422, body: { object: 'error', message: { detail }, type: 'invalid_request_error' } }
  }
  const badId = body.messages.flatMap(({ tool_calls = [] }) => tool_calls).find(({ id }) => !/^[a-z\d]{9}$/i.test(id))
  const fault = badId ? `Tool call id was ${badId.id} but must be a-z, A-Z, 0-9, with a length of 9.` : faultIn(body)
  if (fault) return { status: 400, body: { object: 'error', message: fault } }
  if (body.messages.some(({ role }, index) => role === 'user' && body.messages[index - 1]?.role === 'tool'))
    return { status: 400, body: { object: 'error', message: "Unexpected role 'user' after role 'tool'" } }

  const said = await play(body)
  const thinking = { type: 'thinking', thinking: [{ type: 'text', text: 'Let me think.' }] }
  const [start, rest] = [said.text.slice(0, 9), said.text.slice(9)]
  return chatStream(body, said, {
    deltas: [{ content: [thinking] }, { content: [thinking, { type: 'text', text: start }] }, { content: rest }],
    reasoningTokens: 600,
  })
}

/** With Qwen 3.5: it thinks whatever it is told, and a reply that is held to a schema arrives as reasoning. */
export const lmStudio: Dialect = async ({ body: wire }, play) => {
  const body = wire as WireBody
  if (typeof body.tool_choice === 'object')
    return { status: 400, body: { error: "Invalid tool_choice type: 'object'." } }
  if (formatOf(body) === 'json_object')
    return { status: 400, body: { error: "'response_format.type' must be 'json_schema' or 'text'" } }
  const said = await play(body)
  return formatOf(body) === 'json_schema'
    ? chatStream(body, said, { deltas: [{ content: '', reasoning_content: said.text }], reasoningTokens: 0 })
    : chatStream(body, said, {
        deltas: [{ reasoning_content: 'Let me think.' }, { content: said.text }],
        reasoningTokens: 2_500,
      })
}
