import { expect, test } from 'vitest'
import type { Thread } from '@shared/contract/threads'
import { pickOf, scopeOf, scopeWithin, type Scope } from './scope'
import { NOTHING, type Unsent } from './unsent-store'

const blank: Unsent = { ...NOTHING, text: 'Why?' }
const withFolder = { ...blank, folder: '/notes' }
const linked = { ...withFolder, text: 'Is https://example.org/a right?' }

test.each([
  ['with no documents', blank, true],
  ['with documents', withFolder, false],
  ['with documents and a pasted link', linked, false],
  ['turned off, with a pasted link', { ...linked, reach: { web: false } }, false],
  ['turned on, with documents', { ...withFolder, reach: { web: true } }, true],
])('whether the web is on %s', (_case, unsent, web) => {
  expect(scopeOf(unsent, null, null).reach.web).toBe(web)
})

test('a link beside documents is fetched, unless the web was turned off', () => {
  expect(scopeOf(linked, null, null).reach.links).toBe(true)
  expect(scopeOf({ ...linked, reach: { web: false } }, null, null).reach.links).toBeUndefined()
})

test('that an audit of a file fetched its links does not turn the web on for a follow-up', () => {
  const reach = { documents: true, web: true, scholarly: false }
  const audited = { task: { kind: 'audit' }, reach, folder: null, files: ['/draft.md'] } as Thread
  expect(scopeWithin('anywhere', blank, audited).reach.web).toBe(false)
  expect(scopeWithin('links', blank, audited).reach.web).toBe(true)
})

test('documents are never on when there are none', () => {
  expect(scopeOf({ ...blank, reach: { documents: true } }, null, null).reach.documents).toBe(false)
})

test('a further question starts from the last run, and uses files that are added to it', () => {
  const last: Scope = { depth: 'deep', reach: { documents: false, web: false, scholarly: true } }
  const thread = { folder: '/notes', files: [] }
  expect(scopeOf(blank, thread, last)).toEqual(last)
  expect(scopeOf({ ...blank, depth: 'quick', files: [{ path: '/a.md', kind: 'file' }] }, thread, last)).toEqual({
    depth: 'quick',
    reach: { documents: true, web: false, scholarly: true },
  })
})

test.each([
  [false, false],
  [true, true],
])('after a web run whose use of documents was %s, adding some leaves the web %s', (documents, web) => {
  const last: Scope = { depth: 'standard', reach: { documents, web: true, scholarly: false } }
  expect(scopeOf(withFolder, { folder: null, files: [] }, last).reach.web).toBe(web)
})

test('a further question keeps the pick until it is lifted', () => {
  const thread = { picked: ['/notes/a.md'] }
  expect(pickOf(blank, thread)).toEqual(['/notes/a.md'])
  expect(pickOf({ ...blank, picked: [] }, thread)).toBeNull()
  expect(pickOf(blank, null)).toBeNull()
})
