import { expect, it } from 'vitest'
import { z } from 'zod'
import type { ChatRequest } from '../chat'
import { promptOf, replyOf } from './builtin'
import { grammarOf } from './grammar'

/** These grammars never recurse, so each is also a regular expression. */
function patternOf(grammar: string): RegExp {
  const rules = new Map(grammar.split('\n').map((line) => line.split(' ::= ') as [string, string]))
  const expand = (name: string): string =>
    `(?:${rules.get(name)?.replace(/"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|r\d+| /g, (part) => {
      if (part.startsWith('"')) return JSON.parse(part).replace(/[^\w ]/g, '\\$&')
      return part.startsWith('r') ? expand(part) : part.trim()
    })})`
  return new RegExp(`^${expand('root')}$`)
}

const SEARCH = { name: 'search', description: 'Searches.', schema: z.toJSONSchema(z.object({ query: z.string() })) }
const REQUEST: ChatRequest = {
  messages: [
    { role: 'system', text: 'Research.' },
    { role: 'user', text: 'Why?' },
    { role: 'assistant', text: '', toolCalls: [{ id: 'a', name: 'search', arguments: '{"query":"why"}' }] },
    { role: 'tool', toolCallId: 'a', text: 'Because.' },
    { role: 'user', text: 'Hurry.' },
  ],
  tools: [SEARCH],
  maxOutputTokens: 100,
}

it.each<[z.ZodType, string[], string[]]>([
  [z.string().min(1), ['"é\\n\\""'], ['""', '"a\nb"', `"${'a'.repeat(601)}"`]],
  [z.string().nullable(), ['null', '"a"'], ['1']],
  [z.enum(['a"b', 'c']), ['"a\\"b"', '"c"'], ['"d"']],
  [z.number().min(0).max(10), ['0', '9.5', '10'], ['10.5', '11', '-1']],
  [z.int(), ['-3', '120'], ['1.5', '01']],
  [z.array(z.boolean()), ['[]', '[true, false]'], [`[${Array(21).fill('true').join(', ')}]`]],
  [z.array(z.null()).min(1).max(2), ['[null, null]'], ['[]', '[null, null, null]']],
  [z.object({ a: z.int(), b: z.int().optional() }), ['{"a": 1}', '{"a": 1, "b": 2}'], ['{}', '{"a": 1, "c": 2}']],
])('holds a reply to schema %#', (schema, allowed, refused) => {
  const pattern = patternOf(grammarOf(z.toJSONSchema(schema)))
  expect([...allowed, ...refused].filter((text) => pattern.test(text))).toEqual(allowed)
})

it('allows a call to a tool that exists, or an answer', () => {
  const pattern = patternOf(promptOf(REQUEST).grammar ?? '')
  const allowed = ['{"calls": [{"tool": "search", "arguments": {"query": "a"}}]}', '{"answer": {"a": [{"b": [1]}]}}']
  const refused = ['{"calls": []}', '{"calls": [{"tool": "delete", "arguments": {"query": "a"}}]}', 'Hello']
  expect([...allowed, ...refused].filter((text) => pattern.test(text))).toEqual(allowed)
})

it('words tools and their results as alternating turns', () => {
  expect(promptOf(REQUEST).turns).toEqual([
    { role: 'system', text: expect.stringMatching(/^Research\.[^]*- search: Searches\./) },
    { role: 'user', text: 'Why?' },
    { role: 'assistant', text: '{"calls": [{"tool": "search", "arguments": {"query":"why"}}]}' },
    { role: 'user', text: 'Result of search:\nBecause.\n\nHurry.' },
  ])
})

it('reads calls, each once, and answers', () => {
  const call = '{"tool": "search", "arguments": {"query": "a"}}'
  expect(replyOf(REQUEST, `{"calls": [${call}, ${call}]}`).toolCalls).toEqual([
    { id: 'call_5_0', name: 'search', arguments: '{"query":"a"}' },
  ])
  expect(replyOf(REQUEST, '{"answer": {"a": 1}}')).toEqual({ text: '{"a":1}', toolCalls: [] })
  expect(replyOf({ ...REQUEST, tools: [] }, '<think>Hm.</think>So.').text).toBe('So.')
})
