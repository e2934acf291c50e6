import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { disableTracing, readEnvironment } from './environment'

const DOT_ENV = 'FOOTNOTE_MODEL=openai:from-file\r\nOPENAI_API_KEY="sk-file"\r\n'

test.each([
  ['UTF-8', Buffer.from(DOT_ENV)],
  ['UTF-8 with a BOM', Buffer.from(`\uFEFF${DOT_ENV}`)],
  ['UTF-16', Buffer.from(`\uFEFF${DOT_ENV}`, 'utf16le')],
])('variables override a .env saved as %s, unless they are empty', (_, bytes) => {
  const env = readEnvironment({ OPENAI_API_KEY: 'sk-process', FOOTNOTE_MODEL: '' }, makeFolder({ '.env': bytes }))
  expect(env).toEqual({ FOOTNOTE_MODEL: 'openai:from-file', OPENAI_API_KEY: 'sk-process' })
})

test('on Windows a variable may be named in any case', () => {
  expect(readEnvironment({ Groq_Api_Key: 'gsk' }, makeFolder(), 'win32')).toEqual({ GROQ_API_KEY: 'gsk' })
})

test('a folder named .env is no error', () => {
  expect(readEnvironment({}, makeFolder({ '.env/bin/python': '' }))).toEqual({})
})

test('tracing that was switched on for other work is switched off', () => {
  const variables = { LANGSMITH_TRACING: 'true', LANGCHAIN_TRACING_V2: 'true', langchain_tracing: 'true', LANG: 'C' }
  disableTracing(variables)
  expect(variables).toEqual({ LANG: 'C' })
})
