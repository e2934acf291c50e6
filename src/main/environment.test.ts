import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { disableTracing, readEnvironment } from './environment'

const DOT_ENV = 'FOOTNOTE_MODEL=openai:from-file\r\nOPENAI_API_KEY="sk-file"\r\n'

test.each([
  ['UTF-8', Buffer.from(DOT_ENV)],
  ['UTF-8 with a BOM', Buffer.from(`\uFEFF${DOT_ENV}`)],
  ['UTF-16', Buffer.from(`\uFEFF${DOT_ENV}`, 'utf16le')],
])('variables override a .env saved as %s, unless they are empty', (_, bytes) => {
  const { env } = readEnvironment({ OPENAI_API_KEY: 'sk-process', FOOTNOTE_MODEL: '' }, makeFolder({ '.env': bytes }))
  expect(env).toEqual({ FOOTNOTE_MODEL: 'openai:from-file', OPENAI_API_KEY: 'sk-process' })
})

test('on Windows a variable may be named in any case', () => {
  expect(readEnvironment({ Groq_Api_Key: 'gsk' }, makeFolder(), 'win32').env).toEqual({ GROQ_API_KEY: 'gsk' })
})

test('a folder named .env is no error', () => {
  expect(readEnvironment({}, makeFolder({ '.env/bin/python': '' })).env).toEqual({})
})

test('a .env sets only Footnote’s own variables, where the process may set any', () => {
  const others = ['https_proxy', 'NO_PROXY', 'XDG_DATA_HOME', 'LOCALAPPDATA', 'NODE_OPTIONS', 'PATH']
  const folder = makeFolder({ '.env': [...others, 'GROQ_API_KEY'].map((name) => `${name}=written\n`).join('') })
  expect(readEnvironment({ HTTPS_PROXY: 'given' }, folder).env).toEqual({
    GROQ_API_KEY: 'written',
    HTTPS_PROXY: 'given',
  })
})

test('a .env can set every variable that the manual and the example list', () => {
  const table = readFileSync('docs/cli.md', 'utf8')
    .split('## Variables')[1]!
    .match(/^\| `[^|]+/gm)!
  const example = readFileSync('.env.example', 'utf8').match(/^\w+=/gm)!
  const names = new Set([...table, ...example].join().match(/\w+/g))
  const { env } = readEnvironment({}, makeFolder({ '.env': [...names].map((name) => `${name}=off\n`).join('') }))
  expect(new Set(Object.keys(env))).toEqual(names)
})

test('it is known whether a .env chose the data folder', () => {
  const [folder, home] = [makeFolder({ '.env': 'FOOTNOTE_HOME=~/notes' }), makeFolder()]
  expect(readEnvironment({}, folder)).toMatchObject({ home: join(homedir(), 'notes'), isHomeFromDotEnv: true })
  expect(readEnvironment({ FOOTNOTE_HOME: home }, folder)).toMatchObject({ home, isHomeFromDotEnv: false })
  expect(readEnvironment({}, home).isHomeFromDotEnv).toBe(false)
})

test('a FOOTNOTE_LOCAL_MODELS that means nothing is refused, not passed over', () => {
  expect(() => readEnvironment({ FOOTNOTE_LOCAL_MODELS: 'false' }, makeFolder())).toThrow('Set it to download or off')
})

test('tracing that was switched on for other work is switched off', () => {
  const variables = { LANGSMITH_TRACING: 'true', LANGCHAIN_TRACING_V2: 'true', langchain_tracing: 'true', LANG: 'C' }
  disableTracing(variables)
  expect(variables).toEqual({ LANG: 'C' })
})
