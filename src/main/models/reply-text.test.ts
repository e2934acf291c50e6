import { expect, test } from 'vitest'
import { z } from 'zod'
import { parseJsonReply, withoutReasoning } from './reply-text'

const schema = z.object({ goal: z.string() })

test.each([
  '{"goal": "costs"}',
  'Here it is:\n```json\n{"goal": "costs"}\n```\nAnything else?',
  "{goal: 'costs',}",
  '{"goal": "costs',
  '<think>Perhaps {"goal": "no"}</think>{"goal": "costs"}',
  'Perhaps {"goal": "no"}</think>{"goal": "costs"}',
])('reads %j', (text) => {
  expect(parseJsonReply(withoutReasoning(text), schema)).toEqual({ goal: 'costs' })
})

test.each(['', 'I cannot.', '{"goal": 4}', '<think>{"goal": "unfinished thought"}'])('finds nothing in %j', (text) => {
  expect(parseJsonReply(withoutReasoning(text), schema)).toBeNull()
})
