import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { knownProviderSchema, type ProviderId } from '@shared/contract/providers'
import { Client, JSON_SHAPE, KEY, REQUEST, serve, TOOLS } from '@testing/provider-client'
import { anthropicError, geminiError } from '@testing/provider-errors'
import {
  answers,
  anthropicSays,
  calls,
  delta,
  DONE,
  event,
  inTurn,
  ollamaSays,
  refusal,
  says,
} from '@testing/provider-servers'
import { claude } from '@testing/strict/claude'
import { STAND_INS } from '@testing/strict/stand-ins'
import { strictProvider } from '@testing/strict/strict-provider'
import { chatReplySchema, type ChatOutcome, type ChatRequest } from './chat'
import { strictSchema } from './transports/wire'

/** The next turn, after the reply has been through the journal. */
function turnAfter(outcome: ChatOutcome): Partial<ChatRequest> {
  const { text, toolCalls, echo } = chatReplySchema.parse(JSON.parse(JSON.stringify(outcome)))
  const results = toolCalls.map(({ id }) => ({ role: 'tool', toolCallId: id, text: 'Found.' }) as const)
  return { tools: TOOLS, messages: [...REQUEST.messages, { role: 'assistant', text, toolCalls, echo }, ...results] }
}

test.each(knownProviderSchema.exclude(['builtin']).options)('%s streams a reply and counts it', async (provider) => {
  const server = await serve(provider, (request) =>
    answers(request, '<think>Private, and long.</think>It saved money.'),
  )
  const seen: string[] = []
  const reply = await new Client([server]).ask({}, { onText: (text) => seen.push(text) })

  expect(reply).toMatchObject({
    text: 'It saved money.',
    truncated: false,
    usage: { inputTokens: 100, outputTokens: 20 },
  })
  expect(seen.at(-1)).toBe('It saved money.')
  expect(seen.join()).not.toContain('Private')
  expect(JSON.stringify(server.requests[0]?.body)).not.toContain('temperature')
  expect(server.requests[0]?.headers).toMatchObject(
    provider === 'anthropic'
      ? { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' }
      : { authorization: `Bearer ${KEY}` },
  )
})

describe('an OpenAI-compatible server', () => {
  test('gets no key unless there is one, on the same path whatever the model is called', async () => {
    const server = await serve('compatible', () => says('Yes.'), 'gpt-5.6-codex')
    await new Client([{ access: { ...server.access, key: null } }]).ask()
    expect(server.requests[0]?.path).toBe('/chat/completions')
    expect(server.requests[0]?.headers).not.toHaveProperty('authorization')
  })

  test.each([
    ['not stream', { body: { choices: [{ message: { content: 'Yes.' }, finish_reason: 'stop' }] } }],
    ['give no finish reason', { pieces: [delta({ content: 'Yes.' }), DONE] }],
    ['reason aloud', { pieces: [delta({ reasoning: 'Hm.' }), delta({ content: 'Yes.' }, 'stop'), DONE] }],
  ])('may %s', async (_, answer) => {
    const server = await serve('compatible', () => answer)
    expect(await new Client([server]).ask()).toMatchObject({ text: 'Yes.' })
  })

  test('is not read for ever when its model repeats itself', async () => {
    const server = await serve('lmstudio', () => says('And again. '.repeat(500)))
    const reply = chatReplySchema.parse(await new Client([server]).ask())
    expect(reply.truncated).toBe(true)
    expect(reply.text.length).toBeLessThan(1300)
  })

  test.each([
    ['a filter', says('', 'content_filter')],
    ['moderation', refusal(403, 'Your input was flagged by moderation', { code: 403 })],
  ])('refuses one request by %s, and the run goes on', async (_, answer) => {
    const client = new Client([await serve('openrouter', inTurn(answer, says('Yes.')))])
    expect([await client.ask(), await client.ask()]).toMatchObject([{ ok: false }, { text: 'Yes.' }])
  })
})

describe('a reasoning model', () => {
  const allowances = ({ requests }) => requests.map(({ body }) => body.max_tokens ?? body.max_completion_tokens)

  test.each<[ProviderId, string, object]>([
    ['openai', 'gpt-6-astra', { reasoning_effort: 'low', max_completion_tokens: 4100 }],
    ['bedrock', 'us.openai.gpt-6-sol', { reasoning_effort: 'low', max_completion_tokens: 4100 }],
    ['anthropic', 'claude-opus-5-5', { output_config: { effort: 'low' }, max_tokens: 4100 }],
    ['openrouter', 'z-ai/glm-5', { reasoning: { effort: 'low' }, max_tokens: 4100 }],
    ['deepseek', 'deepseek-flash', { reasoning_effort: 'low', max_tokens: 4100 }],
    ['xai', 'grok-4.7', { reasoning_effort: 'low', max_tokens: 4100 }],
    ['compatible', 'Qwen3.5-9B', { enable_thinking: false, chat_template_kwargs: { enable_thinking: false } }],
  ])('at %s, %s, is asked for little effort and given room for it', async (provider, model, fields) => {
    const server = await serve(provider, (request) => answers(request, 'Yes.'), model)
    await new Client([server]).ask()
    expect(server.requests[0]?.body).toMatchObject(fields)
  })

  test.each<[ProviderId, string]>([
    ['anthropic', 'claude-haiku-4-5'],
    ['openai', 'gpt-4o'],
    ['xai', 'grok-4-fast-reasoning'],
    ['mistral', 'magistral-medium-latest'],
  ])('at %s, %s, is sent no effort, which it would refuse', async (provider, model) => {
    const server = await serve(provider, (request) => answers(request, 'Yes.'), model)
    await new Client([server]).ask()
    expect(JSON.stringify(server.requests[0]?.body)).not.toContain('effort')
  })

  test('gets its room beyond the context size, where the model takes more than that', async () => {
    const server = await serve('openai', () => says('Yes.'), 'gpt-6-sol')
    await new Client([server], { contextTokens: 4000 }).ask({ maxOutputTokens: 3900 })
    expect(allowances(server)).toEqual([7900])
  })

  test('that is not known as one gets room once it has spent a whole reply on reasoning', async () => {
    const server = await serve('lmstudio', inTurn(says('<think>So, first', 'length'), says('Yes.')))
    const client = new Client([server])
    expect(await client.ask()).toMatchObject({ text: 'Yes.' })
    await client.ask()
    expect(allowances(server)).toEqual([100, 4100, 4100])
    expect(client.settled[0]).toMatchObject({ outputTokens: 20, failure: expect.stringContaining('reasoning') })
  })

  test('whose reasoning left room for only part of the answer is asked again with more', async () => {
    const cutOff = { pieces: [delta({ reasoning_content: 'Hm.' }), delta({ content: 'The fer' }, 'length'), DONE] }
    const server = await serve('deepseek', inTurn(cutOff, says('The ferry.')), 'deepseek-flash')
    expect(await new Client([server]).ask()).toMatchObject({ text: 'The ferry.', truncated: false })
    expect(allowances(server)).toEqual([4100, 16_100])
  })

  test('whose template opens its reasoning never has that taken for the answer', async () => {
    const thinking = { content: 'Okay, the user wants to know. '.repeat(20) }
    const cutOff = {
      ...ollamaSays(),
      pieces: [`${JSON.stringify({ message: thinking, done: true, done_reason: 'length' })}\n`],
    }
    const server = await serve('ollama', inTurn(cutOff, ollamaSays(thinking, { content: '</think>Yes.' })), 'qwen3:4b')
    const seen: string[] = []
    expect(await new Client([server]).ask({}, { onText: (text) => seen.push(text) })).toMatchObject({ text: 'Yes.' })
    expect(seen.join('')).toBe('Yes.')
  })

  test('has its reasoning taken as the reply only where JSON was asked for', async () => {
    const misfiled = { pieces: [delta({ content: '', reasoning_content: '{"ok":true}' }, 'stop'), DONE] }
    const client = new Client([await serve('lmstudio', () => misfiled)])
    expect([await client.ask({ json: JSON_SHAPE }), await client.ask()]).toMatchObject([
      { text: '{"ok":true}' },
      { text: '' },
    ])
  })

  test('calls tools with no effort behind a gateway that lacks the Responses API', async () => {
    const server = await serve(
      'compatible',
      ({ path }) => (path === '/responses' ? { status: 404 } : calls('search', {})),
      'gpt-6-sol',
    )
    const client = new Client([server])
    expect([await client.ask({ tools: TOOLS }), await client.ask({ tools: TOOLS })]).toMatchObject([
      { ok: true },
      { ok: true },
    ])
    expect(server.requests.map(({ body }) => body.reasoning_effort)).toEqual([undefined, 'none', 'none'])
  })

  test.each(['DeepSeek', 'Mistral', 'GPT-6 Astra', 'Claude 5.5'])(
    '%s takes over another model’s tool calls',
    async (name) => {
      const { model, dialect } = STAND_INS[name]
      const { behave, refused } = strictProvider(dialect(), () => ({ text: 'Yes.' }))
      const [provider, modelName] = model.split(':')
      const theirs = {
        ok: true,
        model: 'm',
        text: '',
        truncated: false,
        usage: { inputTokens: 1, outputTokens: 1, costUsd: 0 },
      }
      const echo = { model: 'openrouter:m', data: '[]', tokens: 1 }
      const turn = turnAfter({ ...theirs, echo, toolCalls: [{ id: 'tool:search.0', name: 'search', arguments: '{}' }] })
      turn.messages[0] = { role: 'system', text: 'You are being tested.' }
      expect(await new Client([await serve(provider, behave, modelName)]).ask(turn)).toMatchObject({ text: 'Yes.' })
      expect(refused).toEqual([])
    },
  )
})

describe('Gemini', () => {
  const extra_content = { google: { thought_signature: 'c2lnbmVk' } }
  const search = { name: 'search', arguments: '{}' }
  const signed = {
    pieces: [
      delta(
        {
          tool_calls: [
            { id: 'a', function: search, extra_content },
            { id: 'b', function: search },
          ],
        },
        'stop',
      ),
      event({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 420 } }),
      DONE,
    ],
  }

  test('gets its thought signature back, and is paid for its reasoning', async () => {
    const server = await serve('gemini', inTurn(signed, says('Done.')))
    const client = new Client([server])
    const first = await client.ask({ tools: TOOLS })
    await client.ask(turnAfter(first))

    expect(first).toMatchObject({ toolCalls: [{ id: 'a' }, { id: 'b' }], usage: { outputTokens: 320 } })
    const echoed = server.requests[1]?.body.messages[2]?.tool_calls
    expect(echoed?.map((call) => call.extra_content)).toEqual([extra_content, undefined])
  })

  test('takes over another model’s calls, and its signature goes to no other', async () => {
    const other = await serve('groq', () => calls('search', {}), 'other')
    const gemini = await serve('gemini', ({ body }) =>
      body.messages[2] && !body.messages[2].tool_calls?.[0]?.extra_content
        ? geminiError(400, 'INVALID_ARGUMENT', 'Function call is missing a thought_signature')
        : signed,
    )
    const theirs = await new Client([other]).ask({ tools: TOOLS })
    const its = await new Client([gemini]).ask(turnAfter(theirs))
    await new Client([other]).ask(turnAfter(its))
    expect(JSON.stringify(other.requests[1]?.body)).not.toContain('signature')
  })
})

describe('Groq', () => {
  test('is asked for a schema without streaming', async () => {
    const server = await serve('groq', ({ body }) =>
      body.stream
        ? refusal(400, 'response_format json_schema is not supported with streaming')
        : { body: { choices: [{ message: { content: '{"ok":true}' }, finish_reason: 'stop' }] } },
    )
    expect(await new Client([server]).ask({ json: JSON_SHAPE })).toMatchObject({ text: '{"ok":true}' })
    expect(server.requests).toHaveLength(1)
  })

  test('counts tokens in x_groq, and tells its minute’s limit in a header', async () => {
    const x_groq = { usage: { prompt_tokens: 7, completion_tokens: 3 } }
    const pieces = [delta({ content: 'Yes.' }, 'stop'), event({ choices: [], x_groq }), DONE]
    const client = new Client([
      await serve('groq', () => ({ pieces, headers: { 'x-ratelimit-limit-tokens': '8000' } })),
    ])
    expect(await client.ask()).toMatchObject({ usage: { inputTokens: 7, outputTokens: 3 } })
    expect(client.model.contextTokens).toBe(8000)
  })

  test('gives the prose that it took for a failed call', async () => {
    const failed = refusal(400, 'Failed', { code: 'tool_use_failed', failed_generation: 'That is all.' })
    expect(await new Client([await serve('groq', () => failed)]).ask({ tools: TOOLS })).toMatchObject({
      text: 'That is all.',
    })
  })
})

test('OpenRouter is held to the parameters, and gets its signed reasoning back', async () => {
  const reasoning_details = [{ type: 'reasoning.encrypted', data: 'c2lnbmVk' }]
  const signed = { pieces: [delta({ reasoning_details }), ...(calls('search', {}).pieces ?? [])] }
  const server = await serve('openrouter', () => signed)
  const client = new Client([server])
  await client.ask(turnAfter(await client.ask({ tools: TOOLS })))
  expect(server.requests[1]?.body).toMatchObject({
    provider: { require_parameters: true },
    messages: [{}, {}, { reasoning_details }, {}],
  })
})

describe('Anthropic', () => {
  test('gets its thinking back, and all of a turn’s results in one message', async () => {
    const answer = anthropicSays(
      [
        [
          { type: 'thinking' },
          { type: 'thinking_delta', thinking: 'Hm.' },
          { type: 'signature_delta', signature: 'sig' },
        ],
        [
          { type: 'tool_use', id: 'a', name: 'search' },
          { type: 'input_json_delta', partial_json: '{"q":' },
          { type: 'input_json_delta', partial_json: '1}' },
        ],
        [{ type: 'tool_use', id: 'b', name: 'search' }],
      ],
      'tool_use',
    )
    const server = await serve('anthropic', () => answer)
    const client = new Client([server])
    await client.ask(turnAfter(await client.ask({ tools: TOOLS })))

    expect(server.requests[1]?.body).toMatchObject({
      system: [{ text: 'Answer.' }],
      cache_control: { type: 'ephemeral' },
      tools: [{ name: 'search', input_schema: { type: 'object' } }],
      messages: [
        { role: 'user' },
        {
          content: [
            { type: 'thinking', thinking: 'Hm.', signature: 'sig' },
            { id: 'a', input: { q: 1 } },
            { id: 'b', input: {} },
          ],
        },
        { role: 'user', content: [{ tool_use_id: 'a' }, { tool_use_id: 'b' }] },
      ],
    })
  })

  test('is asked again where it could not keep to the schema, and both replies are paid for', async () => {
    const block = (text: string): [object, object] => [{ type: 'text' }, { type: 'text_delta', text }]
    const replies = inTurn(anthropicSays([block('{"o')], 'schema_enforcement_failed'), anthropicSays([block('{}')]))
    const client = new Client([await serve('anthropic', replies)])
    expect(await client.ask({ json: JSON_SHAPE })).toMatchObject({ text: '{}' })
    expect(client.settled).toMatchObject([{ outputTokens: 20 }, { outputTokens: 20 }])
  })

  test('is sent a conversation without its thinking where it disowns that, and others keep theirs', async () => {
    const { behave, refused } = strictProvider(claude())
    const server = await serve('anthropic', behave, 'claude-opus-5-5')
    const client = new Client([server])
    const opening = [{ role: 'system', text: 'You are being tested.' } as const, REQUEST.messages[1]]
    const { messages } = turnAfter(await client.ask({ tools: TOOLS, messages: opening }))
    const changed = [opening[0], { role: 'user', text: 'Changed.' } as const, ...messages.slice(2)]
    expect(await client.ask({ tools: TOOLS, messages: changed })).toMatchObject({ ok: true })
    await client.ask({ tools: TOOLS, messages: [...opening, ...messages.slice(2)] })
    expect(refused).toHaveLength(1)
    expect(server.requests.map(({ body }) => JSON.stringify(body).includes('signature'))).toEqual([
      false,
      true,
      false,
      true,
    ])
    expect(server.requests[3]?.body.output_config).toEqual({ effort: 'low' })
  })

  test('falls to a prompt where it refuses both a schema and a forced tool', async () => {
    const server = await serve('anthropic', (request) => {
      const field = ['output_config', 'tool_choice'].find((name) => name in request.body)
      return field ? anthropicError(400, 'invalid_request_error', `${field}: not supported`) : answers(request, '{}')
    })
    expect(await new Client([server]).ask({ json: JSON_SHAPE })).toMatchObject({ text: '{}' })
    expect(server.requests.map(({ body }) => body)).toMatchObject([
      { output_config: { format: { type: 'json_schema', schema: { additionalProperties: false } } } },
      { tool_choice: { type: 'any' } },
      { system: [{ text: expect.stringContaining('"ok":{"type":"boolean"}') }] },
    ])
  })
})

test('Ollama is told its context and never to truncate, and calls tools in its own form', async () => {
  const call = { function: { name: 'search', arguments: { q: 1 } } }
  const server = await serve('ollama', () => ollamaSays({ thinking: 'Hm.' }, { tool_calls: [call] }))
  const client = new Client([server], { contextTokens: 12_000 })
  await client.ask(turnAfter(await client.ask({ tools: TOOLS })))
  await client.ask({ json: JSON_SHAPE })

  expect(server.requests[1]).toMatchObject({
    path: '/api/chat',
    body: {
      truncate: false,
      options: { num_ctx: 12_000, num_predict: 4100 },
      messages: [{}, {}, { tool_calls: [call] }, { tool_name: 'search' }],
    },
  })
  expect(server.requests[2]?.body.format).toEqual(JSON_SHAPE.schema)
})

test.each(['lmstudio', 'anthropic'] as const)(
  '%s’s client library waits for longer than any model needs',
  async (provider) => {
    const server = await serve(provider, (request) => answers(request, 'Yes.'))
    const timers = vi.spyOn(globalThis, 'setTimeout')
    await new Client([server]).ask()
    expect(Math.max(...timers.mock.calls.map(([, ms = 0]) => ms))).toBeGreaterThan(24 * 60 * 60_000)
  },
)

test('a schema is made fit for strict mode, with its bounds in words', () => {
  const item = z.object({ default: z.int().min(1).max(3).optional(), kind: z.enum(['a', 'b']).default('a') })
  expect(strictSchema(z.toJSONSchema(z.object({ items: item.array().max(2) }), { io: 'input' }))).toMatchObject({
    required: ['items'],
    properties: {
      items: {
        description: '(maxItems 2)',
        items: {
          required: ['default', 'kind'],
          additionalProperties: false,
          properties: {
            default: expect.toSatisfy((field) => !('minimum' in field)),
            kind: expect.toSatisfy((field) => !('default' in field) && 'enum' in field),
          },
        },
      },
    },
  })
})
