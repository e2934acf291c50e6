import { setImmediate } from 'node:timers/promises'
import { beforeEach, expect, test, vi } from 'vitest'
import type { ThreadSummary } from '@shared/contract/threads'
import { changeUnsent, unsentOf } from '../composer/unsent-store'
import { keepPlace, placeIn } from '../conversation/places-store'
import { deleteThread, undoDelete } from './thread-actions'
import { refreshThreads, useThreads } from './threads-store'

const main = vi.hoisted(() => {
  vi.stubGlobal('window', { localStorage: { getItem: () => null, setItem: () => {} } })
  vi.stubGlobal('location', { hash: '' })
  return { listed: new Set<string>() }
})

vi.mock('../bridge/client', () => ({
  async call(name: string, input: { threadId: string }) {
    if (name === 'listThreads') return [...main.listed].map((threadId) => ({ threadId }))
    if (name === 'trashThread') {
      // Its run is being stopped.
      await setImmediate()
      return void main.listed.delete(input.threadId)
    }
    if (main.listed.has(input.threadId)) throw new Error('It is not in the trash.')
    return void main.listed.add(input.threadId)
  },
}))

const thread = { threadId: 'bees' } as ThreadSummary
const place = { runId: 'first', offset: 40 }
const leftovers = (threadId: string) => [unsentOf(threadId).text, placeIn(threadId)?.offset]

beforeEach(() => {
  main.listed = new Set(['bees'])
  useThreads.setState({ deleted: [] })
  changeUnsent('bees', { text: 'And wasps?' })
  keepPlace('bees', place)
})

test('an undo that is quicker than the deletion still brings the thread back', async () => {
  await Promise.all([deleteThread(thread), undoDelete()])
  expect(main.listed).toContain('bees')
})

test('a thread that was deleted elsewhere leaves nothing in the page', async () => {
  changeUnsent(null, { text: 'A new question' })
  await refreshThreads()
  expect(leftovers('bees')).toEqual(['And wasps?', 40])
  main.listed.clear()
  await refreshThreads()
  expect(leftovers('bees')).toEqual(['', undefined])
  expect(unsentOf(null).text).toBe('A new question')
})

test('a thread that is restored, or newer than the list, keeps what was typed in it', async () => {
  await deleteThread(thread)
  await refreshThreads()
  const listing = refreshThreads()
  changeUnsent('newer', { text: 'Just begun' })
  await Promise.all([undoDelete(), listing])
  expect(leftovers('bees')).toEqual(['And wasps?', 40])
  expect(unsentOf('newer').text).toBe('Just begun')
})
