import { expect, test } from 'vitest'
import { openFootnote } from '@testing/workspace'
import { requestIn } from './request'

test('under Local only, an audit keeps off the web instead of being refused', async () => {
  const footnote = openFootnote()
  await footnote.configure({ localOnly: true })
  const choices = { question: 'Audit', task: { kind: 'audit', file: null }, depth: 'quick' } as const
  expect((await requestIn(footnote.workspace, null, choices)).reach.web).toBe(false)
})
