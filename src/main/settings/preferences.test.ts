import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { DEFAULT_LIMITS } from '@shared/depth'
import { makeFolder } from '@testing/workspace'
import type { Keychain } from '../host'
import { createNodeHost } from '../node-host'
import { openDatabase } from '../store/database'
import { Preferences } from './preferences'

const SAVED = {
  theme: 'dark',
  useModel: true,
  baseUrl: 'http://127.0.0.1:1/v1',
  model: 'small',
  contextTokens: 8000,
  limits: DEFAULT_LIMITS,
  acceptScore: 8,
  searxngUrl: '',
} as const

function open(env = {}, home = makeFolder(), keychain = createNodeHost().keychain) {
  const db = openDatabase(join(home, 'footnote.db'))
  onTestFinished(() => void db.close())
  return { db, home, preferences: new Preferences(db, { home, env, keychain }) }
}

test('a key in the environment does not by itself choose a model', async () => {
  expect(await open({ OPENAI_API_KEY: 'sk-1' }).preferences.modelAccess()).toBeNull()
})

test('variables override the settings, and a saved key never goes to another address', async () => {
  const { home, preferences } = open()
  await preferences.save({ ...SAVED, baseUrl: `${SAVED.baseUrl}/chat/completions/` }, { model: 'sk-saved' })
  expect(await preferences.modelAccess()).toMatchObject({ model: 'small', baseUrl: SAVED.baseUrl, apiKey: 'sk-saved' })

  const elsewhere = open({ FOOTNOTE_MODEL: 'openai:llama3:8b', OPENAI_BASE_URL: 'http://127.0.0.1:2/v1' }, home)
  expect(await elsewhere.preferences.modelAccess()).toMatchObject({ model: 'llama3:8b', apiKey: null })
  expect(await open({ FOOTNOTE_MODEL: 'none' }, home).preferences.modelAccess()).toBeNull()
})

test('the key stays out of the database and the window, in a file that only its user reads', async () => {
  const { db, home, preferences } = open()
  await preferences.save(SAVED, { model: 'sk-secret' })
  await preferences.save(SAVED, { tavily: 'tvly-1' })

  expect(await preferences.view()).toMatchObject({ savedKeys: ['model', 'tavily'], canEncryptKey: false })
  expect(JSON.stringify(await preferences.view()) + db.serialize().toString('latin1')).not.toContain('sk-secret')
  if (process.platform !== 'win32') expect(statSync(join(home, 'keys.json')).mode & 0o777).toBe(0o600)
  await preferences.save(SAVED, { model: '' })
  expect(await preferences.view()).toMatchObject({ savedKeys: ['tavily'] })
  expect(await preferences.searchAccess()).toEqual({ tavilyKey: 'tvly-1', braveKey: null, searxngUrl: null })
})

test('a key in the window’s keychain is explained where it cannot be read', async () => {
  const keychain: Keychain = {
    isAvailable: async () => true,
    encrypt: async (secret) => btoa(secret),
    decrypt: async (encrypted) => atob(encrypted),
  }
  const { home, preferences } = open({}, makeFolder(), keychain)
  await preferences.save(SAVED, { model: 'sk-secret' })
  expect(readFileSync(join(home, 'keys.json'), 'utf8')).not.toContain('sk-secret')
  expect((await preferences.modelAccess())?.apiKey).toBe('sk-secret')
  await expect(open({}, home).preferences.modelAccess()).rejects.toThrow(/window’s keychain.*OPENAI_API_KEY/)
})

test.each([
  [{ FOOTNOTE_MODEL: 'gpt-5' }, /Write it as openai:MODEL/],
  [{ FOOTNOTE_MODEL: 'openai:a', OPENAI_BASE_URL: 'localhost:11434' }, /must be a full address/],
  [{ FOOTNOTE_MODEL: 'openai:a', OPENAI_API_KEY: '“sk-1”' }, /Copy it again/],
])('%o is explained', async (env, problem) => {
  expect((await open(env).preferences.view()).problem).toMatch(problem)
})
