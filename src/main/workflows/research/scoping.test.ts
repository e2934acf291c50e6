import { expect, test } from 'vitest'
import { partsOf } from './scoping'

test.each([
  ['How deep is the harbour, and when is Quay Day held?', ['How deep is the harbour?', 'When is Quay Day held?']],
  ['harbour depth; ferry fares', ['Harbour depth', 'Ferry fares']],
  ['How deep is the harbour? Who owns the ferry?', ['How deep is the harbour?', 'Who owns the ferry?']],
])('%j has parts', (question, parts) => {
  expect(partsOf(question)).toEqual(parts)
})

test.each([
  'How much did the ferry save, and why?',
  'Who built the ferry, and when was it first put into service?',
  'What do the ferry, the tug, and the dredger cost?',
])('%j stays whole', (question) => {
  expect(partsOf(question)).toEqual([question])
})
