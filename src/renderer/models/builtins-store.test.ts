import { beforeEach, expect, test, vi } from 'vitest'
import type { BuiltinModel, ModelRef } from '@shared/contract/providers'
import { awaitDownload, refreshBuiltins, removeBuiltin } from './builtins-store'

const main = vi.hoisted(() => {
  vi.stubGlobal('window', { localStorage: { getItem: () => null, setItem: () => {} } })
  return { state: 'downloading' as BuiltinModel['state'], settings: { models: [] as ModelRef[] } }
})

vi.mock('../bridge/client', () => ({
  call(name: string, input: Pick<typeof main, 'settings'>): Promise<unknown> {
    if (name === 'saveSettings') main.settings = input.settings
    const answer = name === 'listBuiltinModels' ? [{ id: 'small', state: main.state }] : { settings: main.settings }
    return Promise.resolve(answer)
  },
}))

beforeEach(async () => {
  Object.assign(main, { state: 'downloading', settings: { models: [] } })
  await awaitDownload('small')
})

async function finishDownload(): Promise<void> {
  main.state = 'ready'
  await refreshBuiltins()
}

test('the awaited download becomes the model when it is ready, and only that once', async () => {
  expect(main.settings.models).toEqual([])
  await finishDownload()
  expect(main.settings.models).toEqual([{ provider: 'builtin', model: 'small' }])

  main.settings = { models: [] }
  await refreshBuiltins()
  expect(main.settings.models).toEqual([])
})

test('a model that was chosen meanwhile stays', async () => {
  main.settings = { models: [{ provider: 'groq', model: 'chosen' }] }
  await finishDownload()
  expect(main.settings.models).toEqual([{ provider: 'groq', model: 'chosen' }])
})

test('a deleted download is no longer awaited', async () => {
  await removeBuiltin('small')
  await finishDownload()
  expect(main.settings.models).toEqual([])
})
