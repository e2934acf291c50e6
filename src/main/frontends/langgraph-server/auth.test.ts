import { rmSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { admitRequest, tokenOf } from './auth'

test('the token is made once, for this user alone, and anew when its file is removed', () => {
  const host = { env: {}, home: makeFolder() }
  const { token, source } = tokenOf(host)
  expect(tokenOf(host).token).toBe(token)
  if (process.platform !== 'win32') expect(statSync(source).mode & 0o777).toBe(0o600)
  rmSync(source)
  expect(tokenOf(host).token).not.toBe(token)
})

test('a variable can give the token, and one that could be guessed is refused', () => {
  const home = makeFolder({ 'server-token': '\n' })
  expect(tokenOf({ env: { FOOTNOTE_SERVER_TOKEN: 'a-token-of-my-own' }, home }).token).toBe('a-token-of-my-own')
  expect(() => tokenOf({ env: { FOOTNOTE_SERVER_TOKEN: 'secret' }, home })).toThrow('fewer than 16')
  expect(() => tokenOf({ env: {}, home })).toThrow('fewer than 16')
})

test.each([
  [{ 'x-api-key': 'right' }, true],
  [{ authorization: 'Bearer right', 'x-api-key': 'one for LangSmith' }, true],
  [{}, false],
  [{ 'x-api-key': '' }, false],
  [{ authorization: 'Bearer righ' }, false],
  [{ origin: 'https://smith.langchain.com', 'x-auth-scheme': 'langsmith' }, false],
  [{ origin: 'https://example.com', 'x-api-key': 'right' }, false],
])('a request with %j is admitted: %s', (headers, isAdmitted) => {
  const admit = () => admitRequest(new Request('http://127.0.0.1/threads', { headers }), 'right')
  if (isAdmitted) expect(admit()).toBe('owner')
  else expect(admit).toThrow(/token|Studio/)
})
