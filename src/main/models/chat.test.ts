import { expect, test } from 'vitest'
import { z } from 'zod'
import { parseJsonReply, withoutReasoning } from './chat'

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

test.each([
  ['<think>One.</think><think>Two.\nThree.</think>\n\nIt saved money.', 'It saved money.'],
  ['It saved money.\n<thinking>Did it?\nPerhaps', 'It saved money.'],
  ['It saved<think>Did it?</think> money.', 'It saved money.'],
  ['Is a <b> wanted?\n</think>\n\nIt saved money.', 'It saved money.'],
])('reasoning is taken out of %j', (text, rest) => {
  expect(withoutReasoning(text)).toBe(rest)
})

test.each([
  'The model reasons inside `<think>` tags [E1].\n\nIt then answers [E2].',
  'It reasons between <think> and </think>, and then answers [E1].',
  'Sampling stops at the `</think>` token [E1].',
  '{"finding": "It opens with <think>.", "sentences": [1]}',
])('a reply about reasoning tags is kept whole: %j', (text) => {
  expect(withoutReasoning(text)).toBe(text)
})
