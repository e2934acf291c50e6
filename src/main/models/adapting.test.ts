import { describe, expect, test } from 'vitest'
import { Client, JSON_SHAPE, serve, TOOLS } from '@testing/provider-client'
import { OVERFLOWS } from '@testing/provider-errors'
import { answers, calls, inTurn, refusal, says, sizeOf } from '@testing/provider-servers'
import type { ChatRequest } from './chat'
import { fitRequest } from './client/shrink'
import { estimateInputTokens } from './tokens'

const LINES = Array.from({ length: 800 }, (_, index) => `[E${index}] The ferry made its crossing on time.`)

function long(text: string = LINES.join('\n')): ChatRequest {
  const messages = [{ role: 'system', text: 'Answer.' } as const, { role: 'user', text } as const]
  return { messages, maxOutputTokens: 3000 }
}

describe('what a model refuses', () => {
  test.each([
    ['stream_options', 'Unknown field: stream_options', 'm'],
    ['max_tokens', "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", 'm'],
    ['reasoning_effort', "Unrecognized request argument supplied: 'reasoning_effort'", 'gpt-oss-20b'],
    ['response_format', 'This model does not support response format `json_schema`', 'm'],
    ['response_format', 'Bad request', 'm'],
  ])('%s is dropped once, and in later runs too: %s', async (field, message, model) => {
    const server = await serve('compatible', ({ body }) => (field in body ? refusal(400, message) : says('{}')), model)
    const client = new Client([server])
    expect(await client.ask({ json: JSON_SHAPE })).toMatchObject({ text: '{}' })
    client.startAnotherRun()
    await client.ask({ json: JSON_SHAPE })
    expect(server.requests).toHaveLength(3)
  })

  test('one schema or one set of tools that is refused costs no other request its form', async () => {
    const server = await serve('compatible', (request) => {
      const body = JSON.stringify(request.body)
      if (request.body.response_format && body.includes('"odd"'))
        return refusal(400, "Invalid schema for response_format 'odd': 'oneOf' is not supported.")
      return body.includes('"broken"')
        ? refusal(400, "Invalid schema for function 'broken': not supported.")
        : says('{}')
    })
    const client = new Client([server])
    expect(await client.ask({ json: { ...JSON_SHAPE, name: 'odd' } })).toMatchObject({ ok: true })
    expect(await client.ask({ tools: [{ ...TOOLS[0], name: 'broken' }] })).toMatchObject({ ok: false })
    expect([await client.ask({ tools: TOOLS }), await client.ask({ json: JSON_SHAPE })]).toMatchObject([
      { ok: true },
      { ok: true },
    ])
    expect(server.requests.at(-1)?.body).toHaveProperty('response_format')
  })

  test('an effort that is refused beside tools is still sent without them', async () => {
    const server = await serve(
      'groq',
      ({ body }) =>
        body.tools && body.reasoning_effort ? refusal(400, 'reasoning_effort is unsupported here') : says('Yes.'),
      'openai/gpt-oss-20b',
    )
    const client = new Client([server])
    for (const request of [{ tools: TOOLS }, {}, { tools: TOOLS }]) await client.ask(request)
    expect(server.requests.map(({ body }) => body.reasoning_effort)).toEqual(['low', undefined, 'low', undefined])
  })

  test('JSON that came through a tool is the reply’s text', async () => {
    const noRoute = refusal(404, 'No endpoints found that can handle the requested parameters.', { code: 404 })
    const server = await serve('openrouter', inTurn(noRoute, calls('answer', { ok: true })))
    expect(await new Client([server]).ask({ json: JSON_SHAPE })).toMatchObject({ text: '{"ok":true}', toolCalls: [] })
    expect(server.requests[1]?.body).toMatchObject({ tool_choice: 'required' })
  })

  test('a request that is refused in every form teaches nothing', async () => {
    const bad = refusal(400, 'Bad request')
    const server = await serve('compatible', inTurn(bad, bad, bad, says('{}')))
    const client = new Client([server])
    expect(await client.ask({ json: JSON_SHAPE })).toEqual({
      ok: false,
      reason: expect.stringContaining('Bad request'),
    })
    await client.ask({ json: JSON_SHAPE })
    expect(server.requests[3]?.body).toHaveProperty('response_format')
  })

  test.each([
    ['ollama', { status: 400, body: { error: 'gemma3 does not support tools' } }],
    ['compatible', refusal(500, 'tools param requires --jinja flag')],
    ['openrouter', refusal(404, 'No endpoints found that support tool use.')],
  ] as const)('%s without tools is asked once, and still serves other calls', async (provider, answer) => {
    const server = await serve(provider, (request) => (request.body.tools ? answer : answers(request, 'Yes.')))
    const client = new Client([server])
    const outcomes = [await client.ask({ tools: TOOLS }), await client.ask({ tools: TOOLS }), await client.ask()]
    expect(outcomes).toMatchObject([
      { ok: false, reason: expect.stringMatching(/refused the request: “.*tool/) },
      { ok: false },
      { text: 'Yes.' },
    ])
    expect(server.requests).toHaveLength(2)
  })

  test.each([
    ['openai', 'max_tokens is too large: 9000. This model supports at most 4096 completion tokens'],
    [
      'groq',
      '`max_tokens` must be less than or equal to `4096`, the maximum value for `max_tokens` is less than the `context_window` for this model',
    ],
  ] as const)('an output allowance is lowered to the most that %s takes', async (provider, message) => {
    const server = await serve(provider, inTurn(refusal(400, message), says('Yes.')))
    const client = new Client([server])
    await client.ask({ maxOutputTokens: 9000 })
    expect([server.requests[1]?.body.max_tokens, client.model.contextTokens]).toEqual([4096, 32_000])
  })

  test.each([
    ['ollama', 'glm-5.2:cloud'],
    ['compatible', 'm'],
  ] as const)('%s may ignore a schema without a word, so its model is told it too', async (provider, model) => {
    const server = await serve(provider, (request) => answers(request, '{}'), model)
    await new Client([server]).ask({ json: JSON_SHAPE })
    expect(server.requests[0]?.body.messages[0]?.content).toContain(JSON.stringify(JSON_SHAPE.schema))
  })
})

describe('a request that is too long', () => {
  test.each(OVERFLOWS)('for %s (%s) is shrunk, and the limit learned', async (provider, _, overflow, isLimitNamed) => {
    const server = await serve(provider, (request) =>
      JSON.stringify(request.body).length > 4 * 4096 ? overflow : answers(request, 'Yes.'),
    )
    const client = new Client([server])
    expect(await client.ask(long())).toMatchObject({ text: 'Yes.' })
    const asked = server.requests.length
    await client.ask(long())

    expect(server.requests).toHaveLength(asked + 1)
    expect(client.model.contextTokens).toEqual(isLimitNamed ? 4096 : expect.toSatisfy((tokens) => tokens < 6000))
    expect(client.notices[0]).toMatch(/^Shortened a prompt/)
  })

  test('fits 8,000 tokens a minute, output included, even where the server counts more than we do', async () => {
    const server = await serve(
      'groq',
      (request) =>
        sizeOf(request, 2.5) > 8000 ? refusal(413, 'Request too large: Limit 8000, Requested 9999') : says('Yes.'),
      'openai/gpt-oss-120b',
    )
    expect(await new Client([server]).ask(long())).toMatchObject({ text: 'Yes.' })
  })

  test('at any size is given up, and leaves the context as it was', async () => {
    const client = new Client([await serve('cerebras', () => ({ status: 413, body: '' }))])
    expect(await client.ask(long())).toEqual({ ok: false, reason: expect.stringContaining('too long') })
    expect(client.model.contextTokens).toBe(32_000)
  })

  test('is never cut once the model has replied in it', () => {
    const { messages, maxOutputTokens } = long()
    expect(
      fitRequest({ messages: [...messages, { role: 'assistant', text: 'Hm.', toolCalls: [] }], maxOutputTokens }, 4000),
    ).toBeNull()
  })

  test('gives up output before it gives up a line', () => {
    const request = { ...long(), maxOutputTokens: 8000 }
    const fitted = fitRequest(request, estimateInputTokens(request) + 5000)
    expect(fitted).toEqual({ ...request, maxOutputTokens: 5000 })
  })

  test('loses whole lines from its middle', () => {
    const [system, user] = fitRequest(long(), 4000)?.messages ?? []
    const lines = user?.text.split('\n') ?? []
    expect(system?.text).toBe('Answer.')
    expect([lines[0], lines.at(-1)]).toEqual([LINES[0], LINES.at(-1)])
    expect(lines.filter((line) => !LINES.includes(line))).toEqual(['[…]'])
  })

  test.each([
    ['lines', LINES.join('\n')],
    ['one line of 1.2 MB', 'word '.repeat(240_000)],
    ['mixed scripts', `${'渡'.repeat(9000)}😀${'a'.repeat(90_000)}\nlast`],
  ])('of %s ends within the context, and uses most of it', (_, text) => {
    const fitted = fitRequest(long(text), 4000)
    const size = fitted ? estimateInputTokens(fitted) + fitted.maxOutputTokens : 0
    expect(size).toBeLessThanOrEqual(4000)
    expect(size).toBeGreaterThan(1500)
  })
})
