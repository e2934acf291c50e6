import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import type { Settings } from '@shared/contract/settings'
import { makeFolder } from '@testing/workspace'
import type { Keychain } from '../platform/host'
import { createNodeHost } from '../platform/node-host'
import { openDatabase } from '../store/database'
import { storeSettings } from '../store/settings'
import { Preferences } from './preferences'
import { readAddress } from './provider-status'

const ADDRESS = 'http://127.0.0.1:1/v1'
const SMALL = { provider: 'openai', model: 'small' } as const

function open(env = {}, home = makeFolder(), keychain = createNodeHost().keychain) {
  const db = openDatabase(join(home, 'footnote.db'))
  onTestFinished(() => void db.close())
  const builtin = { problemWith: () => 'It has not been downloaded.', readyModels: () => [] }
  const preferences = new Preferences(db, { home, env, keychain }, builtin)
  const save = (changes: Partial<Settings>, keys = {}) =>
    preferences.save({ ...preferences.current(), ...changes }, keys)
  return { db, home, preferences, save }
}

test('a key in the environment does not by itself choose a model', async () => {
  expect(await open({ OPENAI_API_KEY: 'sk-1' }).preferences.access.modelPlan()).toBeNull()
})

test('FOOTNOTE_MODEL is a chain, in place of the saved models, and each provider has its own key', async () => {
  const env = {
    FOOTNOTE_MODEL: 'Groq:openai/gpt-oss-20b, gemini:flash,ollama:llama3:8b',
    GROQ_API_KEY: 'gsk-1',
    OPENAI_API_KEY: 'sk-1',
  }
  const { preferences, save } = open(env)
  await save({ models: [SMALL], readerModel: SMALL })
  expect(await preferences.access.modelPlan()).toMatchObject({
    reader: null,
    chain: [
      { model: 'openai/gpt-oss-20b', key: 'gsk-1', problem: null },
      { key: null, problem: expect.stringContaining('GOOGLE_API_KEY') },
      { model: 'llama3:8b', key: null, problem: null },
    ],
  })
})

test('a key never goes to another address', async () => {
  const { home, preferences, save } = open({ GROQ_API_KEY: 'gsk-1' })
  await save({ models: [SMALL], addresses: { openai: `${ADDRESS}/chat/completions/` } }, { openai: 'sk-saved' })
  expect(await preferences.access.modelAccess(SMALL)).toMatchObject({ address: ADDRESS, key: 'sk-saved' })

  const address = 'http://127.0.0.1:2/v1'
  expect(await open({ OPENAI_BASE_URL: address }, home).preferences.access.modelAccess(SMALL)).toMatchObject({
    key: null,
  })
  expect(await preferences.access.providerAccess('openai', { address })).toMatchObject({ key: null })
  expect(await preferences.access.providerAccess('groq', { address })).toMatchObject({ key: null })
  expect(await open({ FOOTNOTE_MODEL: 'none' }, home).preferences.access.modelPlan()).toBeNull()
})

test('keys stay out of the database and the window, in a file that only its user reads', async () => {
  const { db, home, preferences, save } = open({ GROQ_API_KEY: 'gsk-secret' })
  await save({ models: [SMALL] }, { openai: 'sk-secret', langsmith: 'ls-secret' })
  await save({}, { tavily: 'tvly-1' })

  expect(await preferences.view()).toMatchObject({ savedKeys: ['openai', 'tavily', 'langsmith'], canEncryptKey: false })
  expect(JSON.stringify(await preferences.view()) + db.serialize().toString('latin1')).not.toContain('-secret')
  if (process.platform !== 'win32') expect(statSync(join(home, 'keys.json')).mode & 0o777).toBe(0o600)
  await save({}, { openai: '', langsmith: '' })
  expect(await preferences.view()).toMatchObject({ savedKeys: ['tavily'] })
  expect(await preferences.access.searchAccess(['tavily', 'brave'])).toEqual({
    tavily: 'tvly-1',
    brave: null,
    searxng: null,
  })
  expect(await preferences.access.searchAccess(['arxiv'])).toEqual({ searxng: null })
})

test('a key in the window’s keychain is explained where it cannot be read', async () => {
  const keychain: Keychain = {
    isAvailable: async () => true,
    encrypt: async (secret) => btoa(secret),
    decrypt: async (encrypted) => atob(encrypted),
  }
  const { home, preferences, save } = open({}, makeFolder(), keychain)
  await save({ models: [SMALL] }, { openai: 'sk-secret' })
  expect(readFileSync(join(home, 'keys.json'), 'utf8')).not.toContain('sk-secret')
  expect(await preferences.access.modelAccess(SMALL)).toMatchObject({ key: 'sk-secret' })
  await expect(open({}, home).preferences.access.modelPlan()).rejects.toThrow(/window’s keychain.*OPENAI_API_KEY/)
})

test('each provider shows how it stands', async () => {
  const { preferences, save } = open({ GROQ_API_KEY: 'gsk-1' })
  const states = async () =>
    Object.fromEntries((await preferences.view()).providers.map(({ id, state, key }) => [id, `${state} ${key}`]))
  await save({}, { anthropic: 'sk-ant' })
  expect(await states()).toMatchObject({
    openai: 'unset null',
    anthropic: 'untested saved',
    groq: 'untested variable',
    ollama: 'untested null',
    compatible: 'unset null',
    builtin: 'unset null',
  })
  await save({ localOnly: true })
  expect(await states()).toMatchObject({ groq: 'blocked variable', ollama: 'untested null' })
})

test.each([
  [{ FOOTNOTE_MODEL: 'gpt-5' }, /Write it as PROVIDER:MODEL/],
  [{ FOOTNOTE_MODEL: 'groq:a,claude:b' }, /The providers are openai, anthropic/],
  [{ FOOTNOTE_MODEL: 'anthropic:a' }, /needs an API key.*ANTHROPIC_API_KEY/],
  [{ FOOTNOTE_MODEL: 'compatible:a' }, /no address/],
  [{ FOOTNOTE_MODEL: 'builtin:a' }, /not been downloaded/],
  [{ FOOTNOTE_MODEL: 'openai:a', OPENAI_BASE_URL: 'localhost:11434' }, /OPENAI_BASE_URL must be a full address/],
  [{ FOOTNOTE_MODEL: 'openai:a', OPENAI_BASE_URL: 'http://me:pw@localhost' }, /user name or password/],
  [{ FOOTNOTE_MODEL: 'openai:a', OPENAI_API_KEY: '“sk-1”' }, /Copy it again/],
])('%o is explained', async (env, problem) => {
  expect((await open(env).preferences.view()).problem).toMatch(problem)
})

test.each([
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  ['0.0.0.0:8000', 'http://127.0.0.1:8000'],
  [':8000', 'http://127.0.0.1:8000'],
  ['[::]:8000', 'http://127.0.0.1:8000'],
  ['::1', 'http://[::1]:11434'],
  ['box', 'http://box:11434'],
  ['http://localhost:11434/v1/', 'http://localhost:11434'],
  ['https://models.example/ollama', 'https://models.example/ollama'],
])('OLLAMA_HOST %s is %s', (value, address) => {
  expect(readAddress('ollama', value)).toBe(address)
})

test('keys that are saved at the same time are all kept', async () => {
  const { preferences, save } = open()
  await Promise.all([save({}, { tavily: 'tvly-1' }), save({}, { brave: 'brave-1' })])
  expect((await preferences.view()).savedKeys).toEqual(['tavily', 'brave'])
})

test('each named server has its own address and key, from Settings or from its variables', async () => {
  const env = {
    FOOTNOTE_MODEL: 'compatible/lab:a,compatible/home:b,compatible/gpu-2:c',
    COMPATIBLE_GPU_2_BASE_URL: 'http://127.0.0.1:2/v1',
    COMPATIBLE_GPU_2_API_KEY: 'sk-gpu',
  }
  const { preferences, save } = open(env)
  await save({ addresses: { 'compatible/lab': ADDRESS, 'compatible/home': ADDRESS } }, { 'compatible/lab': 'sk-lab' })
  expect((await preferences.access.modelPlan())?.chain).toMatchObject([
    { address: ADDRESS, key: 'sk-lab' },
    { address: ADDRESS, key: null },
    { address: env.COMPATIBLE_GPU_2_BASE_URL, key: 'sk-gpu' },
  ])
  const { providers, overrides } = await preferences.view()
  expect(providers.map(({ label }) => label).slice(-4)).toEqual(['lab', 'home', 'gpu-2', 'Built-in model'])
  expect(overrides).toEqual(Object.keys(env))
})

test('a key leaves the file when it is replaced or removed, or when its address or its server goes', async () => {
  const { home, save } = open()
  const stored = () =>
    readFileSync(join(home, 'keys.json'), 'utf8')
      .match(/sk-\w+/g)
      ?.toSorted()
  const addresses = { compatible: ADDRESS, 'compatible/lab': ADDRESS }
  await save(
    { addresses },
    { openai: 'sk-a', compatible: 'sk-b', 'compatible/lab': 'sk-c', brave: 'sk-d', groq: 'sk-e' },
  )
  await open({ OPENAI_BASE_URL: 'http://127.0.0.1:3/v1' }, home).save({})
  expect(stored()).toEqual(['sk-a', 'sk-b', 'sk-c', 'sk-d', 'sk-e'])
  await save({ addresses: { openai: 'http://127.0.0.1:2/v1' } }, { openai: 'sk-f', compatible: '', groq: 'sk-g' })
  expect(stored()).toEqual(['sk-d', 'sk-f', 'sk-g'])
})

test.each([
  ['azure', 'https://team.openai.azure.com/', 'https://team.openai.azure.com/openai/v1'],
  [
    'azure',
    'https://team.openai.azure.com/openai/deployments/main/chat/completions?api-version=2025-01-01',
    'https://team.openai.azure.com/openai/v1',
  ],
  ['azure', 'https://team.openai.azure.com/openai/v1/responses', 'https://team.openai.azure.com/openai/v1'],
  [
    'bedrock',
    'https://bedrock-runtime.eu-west-2.amazonaws.com',
    'https://bedrock-runtime.eu-west-2.amazonaws.com/openai/v1',
  ],
  ['bedrock', 'https://bedrock-mantle.eu-west-2.api.aws', 'https://bedrock-mantle.eu-west-2.api.aws/v1'],
] as const)('%s at %s is reached at %s', (provider, typed, address) => {
  expect(readAddress(provider, typed)).toBe(address)
})

test('a SearXNG’s login is a key, which goes to that server alone', async () => {
  const { db, home, preferences, save } = open()
  const used = async () => (await preferences.access.searchAccess(['searxng'])).searxng
  const typed = 'https://me:hunter2%40$&@search.example/sx'
  await save({ searxngUrl: typed })
  await save({ theme: 'dark' })
  expect([await used(), db.serialize().includes('hunter2')]).toEqual([typed, false])
  expect(JSON.stringify(await preferences.view())).not.toContain('hunter2')

  await save({ searxngUrl: 'https://other.example' })
  expect([await used(), readFileSync(join(home, 'keys.json'), 'utf8')]).toEqual(['https://other.example', '{}'])

  // As 0.1.0 saved it.
  storeSettings(db, { searxngUrl: typed })
  preferences.moveLoginToKeys()
  expect([await used(), db.serialize().includes('hunter2')]).toEqual([typed, false])
})
