import { beforeEach, expect, test, vi } from 'vitest'
import type { Thread } from '@shared/contract/threads'
import { useSettings } from '../settings/settings-store'
import { openThread, useThreads } from '../threads/threads-store'
import { sendQuestion, sendSteering } from './send'
import { changeUnsent, unsentOf } from './unsent-store'

const call = vi.hoisted(() => {
  vi.stubGlobal('window', { localStorage: { getItem: () => null, setItem: () => {} } })
  vi.stubGlobal('location', { hash: '' })
  return vi.fn(async (_name: string, input: { threadId?: string | null }) => ({ threadId: input.threadId ?? 'begun' }))
})
vi.mock('../bridge/client', () => ({ call }))

const scope = { depth: 'standard', reach: { documents: true, web: true, scholarly: false } } as const

beforeEach(() => {
  openThread(null)
  changeUnsent(null, { text: 'Why?' })
})

test('what is typed while a question is on its way goes on in the new thread', async () => {
  const sending = sendQuestion(null, 'research', scope)
  changeUnsent(null, { text: 'Why? And when' })
  await sending
  expect(useThreads.getState().openThreadId).toBe('begun')
  expect([unsentOf(null).text, unsentOf('begun').text]).toEqual(['', 'And when'])
})

test('so it does after steering', async () => {
  changeUnsent('running', { text: 'Skip the prices.' })
  const sending = sendSteering('running', 'run')
  changeUnsent('running', { text: 'Skip the prices. Also' })
  await sending
  expect(unsentOf('running').text).toBe('Also')
})

test('a user who has gone to another thread meanwhile is left there', async () => {
  const sending = sendQuestion(null, 'research', scope)
  openThread('other')
  await sending
  expect(useThreads.getState().openThreadId).toBe('other')
})

test('under Local only, a run that offers no choice of sources is kept off the web', async () => {
  useSettings.setState({ view: { settings: { localOnly: true } } })
  await sendQuestion({ threadId: 'tabled', folder: '/notes', picked: null, ...scope } as Thread, 'writeUp', scope)
  expect(call.mock.lastCall[1]).toMatchObject({ folder: '/notes', reach: { documents: true, web: false } })
})
