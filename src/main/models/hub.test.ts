import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { ProviderId } from '@shared/contract/providers'
import type { Settings } from '@shared/contract/settings'
import { WEB, type Driver } from '@testing/driver'
import { KEY, startProvider } from '@testing/provider-client'
import { calls, inTurn, refusal, says } from '@testing/provider-servers'
import { API_KEY } from '@testing/scripted-model'
import { claude } from '@testing/strict/claude'
import { strictProvider } from '@testing/strict/strict-provider'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'
import { guardedFetch } from '../platform/local-only'

const QUESTION = 'How much did the ferry save?'
const FERRY = { 'ferry.txt': 'The electric ferry saved 40,000 pounds in its first year.' }

async function change({ workspace }: Driver, changes: Partial<Settings>, keys = {}): Promise<void> {
  const { settings } = await workspace.call('getSettings', undefined)
  await workspace.call('saveSettings', { settings: { ...settings, ...changes }, keys })
}

/** Notes where it was asked to go, and goes nowhere. */
function deadEnd(asked: unknown[]): typeof fetch {
  return (url) => {
    asked.push(url)
    return Promise.reject(new Error('Nothing is sent from here.'))
  }
}

describe('the list of models', () => {
  test.each<[ProviderId, string, object, object]>([
    [
      'openai',
      '/models',
      { data: [{ id: 'gpt-4o-mini' }, { id: 'text-embedding-3-small' }, { id: 'tts-1' }] },
      { contextTokens: 128_000, price: { input: 0.15 } },
    ],
    [
      'anthropic',
      '/v1/models?limit=1000',
      {
        data: [
          { id: 'a', max_input_tokens: 9000 },
          { id: 'b', lifecycle: 'retired' },
        ],
      },
      { contextTokens: 9000, price: null },
    ],
    ['gemini', '/models', { data: [{ id: 'models/gemini-x' }, { id: 'models/imagen-4' }] }, { model: 'gemini-x' }],
    [
      'groq',
      '/models',
      { data: [{ id: 'a', context_window: 9000 }, { id: 'whisper-large-v3' }, { id: 'b', active: false }] },
      { contextTokens: 9000 },
    ],
    [
      'openrouter',
      '/models',
      { data: [{ id: 'a/b', name: 'B', context_length: 9000 }] },
      { model: 'a/b', contextTokens: 9000 },
    ],
    [
      'ollama',
      '/api/tags',
      { models: [{ name: 'qwen3:4b' }, { name: 'nomic-embed-text' }] },
      { model: 'qwen3:4b', price: { input: 0 } },
    ],
  ])('of %s holds its chat models', async (provider, path, body, listed) => {
    const { address } = await startProvider((request) => (request.path === path ? { body } : { status: 404 }))
    expect(await openFootnote().workspace.call('listModels', { provider, address, key: KEY })).toMatchObject([listed])
  })

  test.each([
    [refusal(401, `Incorrect API key provided: ${KEY}`), /rejected the API key/],
    [{ status: 404 }, /has no list of models/],
    [{ body: '<html></html>' }, /did not answer as an OpenAI-compatible server/],
  ])('explains %j', async (answer, reason) => {
    const { address } = await startProvider(() => answer)
    const listing = openFootnote().workspace.call('listModels', { provider: 'compatible', address, key: KEY })
    await expect(listing).rejects.toThrow(reason)
  })
})

describe('a test of a model', () => {
  test('uses what was typed, and saves none of it', async () => {
    const server = await startProvider(strictProvider(claude()).behave)
    const { workspace } = openFootnote()
    const result = await workspace.call('testModel', {
      provider: 'anthropic',
      model: 'm',
      address: server.address,
      key: KEY,
      workspace: 'wrkspc_1',
    })
    expect(result).toEqual({
      ok: true,
      message: expect.stringMatching(/^m answered in JSON and called a tool, in [\d.]+ s\. Its price is unknown/),
    })
    expect(server.requests[0]?.headers).toMatchObject({ 'x-api-key': KEY, 'anthropic-workspace-id': 'wrkspc_1' })
    expect((await workspace.call('getSettings', undefined)).savedKeys).toEqual([])
  })

  const json = says('{"answer":"OK"}')
  test.each([
    ['writes no JSON', [says('OK')], /not with the JSON/],
    ['is refused tools', [json, refusal(400, 'm does not support tools')], /cannot call tools.*m does not support/],
    ['ignores its tools', [json, says('OK')], /called no tool/],
    ['takes no result back', [json, calls('search', {}), refusal(400, 'Bad turn')], /given its result.*Bad turn/],
  ])('fails a model that %s', async (_, replies, message) => {
    const { address } = await startProvider(inTurn(...replies))
    const result = await openFootnote().workspace.call('testModel', { provider: 'compatible', model: 'm', address })
    expect(result).toEqual({ ok: false, message: expect.stringMatching(message) })
  })

  test('makes its provider ready, for the address and the key that were tested', async () => {
    const [model, footnote] = [await startModel(), openFootnote()]
    const stateNow = async () => (await footnote.workspace.call('getSettings', undefined)).providers[0].state
    await change(footnote, { addresses: { openai: model.baseUrl } })
    await footnote.workspace.call('testModel', { provider: 'openai', model: 'm', key: API_KEY })
    const states = [await stateNow()]
    for (const openai of [API_KEY, 'sk-another']) {
      await change(footnote, {}, { openai })
      states.push(await stateNow())
    }
    expect(states).toEqual(['untested', 'ready', 'untested'])
  })

  test('reports the first failure, and one that needs no call', async () => {
    const { address, requests } = await startProvider(() => refusal(503, 'Loading'))
    const { workspace } = openFootnote({ fetch })
    const tried = await workspace.call('testModel', { provider: 'compatible', model: 'm', address })
    expect([tried, requests.length]).toEqual([{ ok: false, message: expect.stringMatching(/HTTP 503.*Loading/) }, 1])

    const keyless = await openFootnote({ fetch: deadEnd([]) }).workspace.call('testModel', {
      provider: 'groq',
      model: 'm',
    })
    expect(keyless).toEqual({ ok: false, message: expect.stringContaining('GROQ_API_KEY') })
  })

  test('follows no redirect', async () => {
    const elsewhere = await startProvider(() => says('OK'))
    const { address } = await startProvider(() => ({ status: 307, headers: { location: elsewhere.address } }))
    const result = await openFootnote().workspace.call('testModel', { provider: 'compatible', model: 'm', address })
    expect([result.message, elsewhere.requests]).toEqual([expect.stringContaining('redirects'), []])
  })
})

describe('Local only', () => {
  test.each<[string, Partial<Settings>]>([
    [
      'a hosted model late in the chain',
      {
        models: [
          { provider: 'ollama', model: 'a' },
          { provider: 'groq', model: 'b' },
        ],
      },
    ],
    [
      'a hosted reader',
      { models: [{ provider: 'ollama', model: 'a' }], readerModel: { provider: 'groq', model: 'b' } },
    ],
    ['Ollama’s cloud', { models: [{ provider: 'ollama', model: 'a:120b-cloud' }] }],
    [
      'a name that only looks local',
      { models: [{ provider: 'ollama', model: 'a' }], addresses: { ollama: 'http://127.0.0.1.example' } },
    ],
    ['tracing', { models: [{ provider: 'ollama', model: 'a' }], tracing: true }],
  ])('refuses %s', async (_, settings) => {
    const asked: unknown[] = []
    const footnote = openFootnote({ fetch: deadEnd(asked) })
    await change(footnote, { ...settings, localOnly: true })
    await expect(footnote.start(QUESTION, { folder: makeFolder(FERRY) })).rejects.toThrow(/turn off Local only/)
    expect(asked).toEqual([])
  })

  test('refuses the web, and lists and tests elsewhere', async () => {
    const footnote = openFootnote({ fetch: deadEnd([]) })
    await change(footnote, { localOnly: true })
    await expect(footnote.start(QUESTION, { reach: WEB })).rejects.toThrow(/documents alone/)
    await expect(footnote.workspace.call('listModels', { provider: 'groq', key: KEY })).rejects.toThrow(/Local only/)
    const tested = await footnote.workspace.call('testModel', { provider: 'groq', model: 'm', key: KEY })
    expect(tested.message).toMatch(/Local only/)
  })

  test('holds in the fetch that a run under way already has', async () => {
    const asked: unknown[] = []
    await expect(guardedFetch(deadEnd(asked), () => true)('https://models.example/v1')).rejects.toThrow(/Local only/)
    expect(asked).toEqual([])
  })
})

test('tracing follows the setting, with no restart, and never the environment', async () => {
  const [model, langsmith] = [await startModel(), await startProvider(() => ({ status: 202 }))]
  const variables = { LANGSMITH_ENDPOINT: langsmith.address, LANGSMITH_TRACING: 'true', LANGSMITH_API_KEY: 'ls-stray' }
  const footnote = openFootnote({ env: { ...model.env, ...variables } })
  const check = (claim: string) =>
    footnote.workspace.call('checkClaims', { pairs: [{ id: '1', claim, evidence: 'The ferry is electric.' }] })

  await check('It runs on batteries before.')
  await change(footnote, { tracing: true }, { langsmith: 'ls-saved' })
  await check('It runs on batteries meanwhile.')
  await change(footnote, { tracing: false })
  await check('It runs on batteries afterwards.')

  await expect.poll(() => langsmith.requests).toMatchObject([{ path: '/runs', headers: { 'x-api-key': 'ls-saved' } }])
  expect(JSON.stringify(langsmith.requests[0]?.body)).toContain('meanwhile')
  expect(JSON.stringify(langsmith.requests)).not.toContain(model.env.OPENAI_API_KEY)
})

test('a whole run fits an account of 8,000 tokens a minute', async () => {
  const model = await startModel(({ body }) => {
    const size = Math.ceil(JSON.stringify([body.messages, body.tools]).length / 4) + Number(body.max_tokens)
    const error = { message: `Request too large: Limit 8000, Requested ${size}`, code: 'rate_limit_exceeded' }
    return size > 8000 ? { error: { status: 413, body: { error } } } : undefined
  })
  const footnote = openFootnote({ env: { ...model.env, FOOTNOTE_MODEL: 'openai:openai/gpt-oss-120b' } })
  const folder = join(footnote.host.resources, 'sample', 'documents')
  const { status, report, usage } = await footnote.research('How much did the electric ferry save?', { folder })

  expect([status, report.writtenBy]).toEqual(['completed', 'openai/gpt-oss-120b'])
  expect(usage.reduce((sum, { failures }) => sum + failures, 0)).toBeGreaterThan(0)
})
