import { describe, expect, test } from 'vitest'
import { API_KEY, NEVER, type Script, type ScriptedReply } from '@testing/scripted-model'
import { startModel } from '@testing/workspace'
import { type ChatOptions, type ChatRequest, ModelUnavailableError } from './chat'
import { type ModelConfig, OpenAiCompatibleModel } from './openai-compatible'

const REQUEST: ChatRequest = {
  messages: [
    { role: 'system', text: 'You write a research report.' },
    { role: 'user', text: 'Go.' },
  ],
  maxOutputTokens: 100,
}

async function connect(script: Script, config: Partial<ModelConfig> = {}) {
  const server = await startModel(script)
  const defaults = { baseUrl: server.baseUrl, model: 'scripted', apiKey: API_KEY, fetch, contextTokens: 8000 }
  const model = new OpenAiCompatibleModel({ ...defaults, ...config })
  const ask = (request: Partial<ChatRequest> = {}, options: Partial<ChatOptions> = {}) =>
    model.complete({ ...REQUEST, ...request }, { signal: new AbortController().signal, ...options })
  return { server, ask }
}

function refusal(status: number, message: string, extra = {}): ScriptedReply {
  return { error: { status, body: { error: { message, ...extra } }, headers: { 'retry-after-ms': '1' } } }
}

function inTurn(...replies: ScriptedReply[]): Script {
  return () => replies.shift()
}

test('streams text without the reasoning, and reports usage', async () => {
  const { ask } = await connect(() => ({
    text: '<think>Private and rather long.</think>The ferry saved money in its first year.',
  }))
  const seen: string[] = []
  const reply = await ask({}, { onText: (text) => seen.push(text) })

  expect(reply).toMatchObject({
    text: 'The ferry saved money in its first year.',
    usage: { outputTokens: 21, costUsd: null },
  })
  expect(new Set(seen).size).toBeGreaterThan(2)
  expect(seen.join()).not.toContain('Private')
})

test('joins the pieces of parallel tool calls', async () => {
  const args = { query: 'long enough to arrive in several pieces' }
  const { ask } = await connect(() => ({
    tools: [
      { name: 'search', args },
      { name: 'open_file', args: {} },
    ],
  }))
  expect(await ask()).toMatchObject({
    toolCalls: [
      { name: 'search', arguments: JSON.stringify(args) },
      { name: 'open_file', arguments: '{}' },
    ],
  })
})

test('sends no key and no temperature unless it has them, whatever the model is called', async () => {
  const { ask, server } = await connect(() => ({ text: 'Yes.' }), { apiKey: null, model: 'gpt-5.6-codex' })
  await ask()
  expect(server.requests[0]?.authorization).toBeUndefined()
  expect(server.requests[0]?.body).not.toHaveProperty('temperature')
})

test.each([
  ['response_format', 'response_format json_schema is not supported with streaming'],
  ['stream_options', 'Unknown field: stream_options'],
  ['max_tokens', "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."],
])('does without %s once it is refused, and remembers', async (field, message) => {
  const { ask, server } = await connect(({ body }) => (field in body ? refusal(400, message) : { text: '{}' }))
  const json = { name: 'answer', schema: { type: 'object' } }
  expect(await ask({ json })).toMatchObject({ text: '{}' })
  await ask({ json })
  expect(server.requests).toHaveLength(3)
})

test.each([
  ['a rate limit', refusal(429, 'Rate limit reached. See billing.', { code: 'rate_limit_exceeded' })],
  ['an overloaded server', refusal(529, 'Overloaded')],
  ['an error under HTTP 200', refusal(200, 'Provider returned error', { code: 502 })],
  ['an error in the stream', { text: 'x'.repeat(60), breakMidway: { message: 'Upstream closed' } }],
  ['a cut connection', { text: 'x'.repeat(60), breakMidway: 'cut' } as const],
  ['a stalled stream', { text: 'x'.repeat(60), pauseMidway: NEVER }],
])('tries again after %s', async (name, first) => {
  const { ask } = await connect(
    inTurn(first, { text: 'Second time.' }),
    name.includes('stalled') ? { stallMs: 1500 } : {},
  )
  expect(await ask()).toMatchObject({ text: 'Second time.' })
})

describe('pauses, naming the cause', () => {
  test.each([
    [refusal(429, 'You exceeded your current quota', { code: 'insufficient_quota' }), /out of quota or credit/, 1],
    [refusal(404, "model 'scripted' not found"), /has no model “scripted”/, 1],
    [{ error: { status: 400, body: [{ error: { message: 'API key not valid.' } }] } }, /rejected the API key/, 1],
    [{ error: { status: 200, body: { welcome: true } } }, /did not answer as an OpenAI-compatible server/, 1],
    [refusal(503, `No backend for ${API_KEY}`), /HTTP 503.*No backend for \[key\]/, 3],
  ])('%j', async (reply, message, attempts) => {
    const { ask, server } = await connect(() => reply)
    const error = await ask().catch((thrown: unknown) => thrown)
    expect(error).toBeInstanceOf(ModelUnavailableError)
    expect(String(error)).toMatch(message)
    expect(server.requests).toHaveLength(attempts)
  })

  test('a server that is not running', async () => {
    const { ask, server } = await connect(() => undefined)
    await server.close()
    await expect(ask()).rejects.toThrow(/No reply came from 127\.0\.0\.1.*ECONNREFUSED/)
  })
})

test('an overlong request is refused without pausing the run', async () => {
  const { ask } = await connect(() => refusal(400, 'the request exceeds the available context size'))
  expect(await ask()).toEqual({ ok: false, reason: expect.stringContaining('lower the context size') })
})

test('stops reading a model that repeats itself past the output limit', async () => {
  const { ask } = await connect(() => ({ text: 'And again. '.repeat(2000) }))
  const reply = await ask()
  expect(reply).toMatchObject({ truncated: true })
  expect(reply.ok && reply.text.length).toBeLessThan(1300)
})

test('an abort ends the call without a retry', async () => {
  const controller = new AbortController()
  const { ask, server } = await connect(() => {
    controller.abort()
    return NEVER
  })
  await expect(ask({}, { signal: controller.signal })).rejects.toThrow(/abort/i)
  expect(server.requests).toHaveLength(1)
})
