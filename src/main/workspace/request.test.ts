import { join } from 'node:path'
import { expect, test } from 'vitest'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import { ASK, type Driver } from '@testing/driver'
import { QUESTION } from '@testing/small-world'
import { setUpTeam } from '@testing/team'
import { openFootnote } from '@testing/workspace'
import { type Choices, requestIn } from './request'

const AUDIT = { kind: 'audit', file: null } as const

async function research(footnote: Driver, threadId: string | null, choices: Partial<Choices>) {
  const request = await requestIn(footnote.workspace, threadId, { question: QUESTION, depth: 'quick', ...choices })
  return footnote.research(request.question, request)
}

test.each([
  [{}, true, false],
  [{ scholarly: true }, true, true],
  [{ folder: '/notes' }, false, false],
  [{ files: ['/notes/a.md'] }, false, false],
  [{ folder: '/notes', scholarly: true }, false, true],
  [{ folder: '/notes', web: true }, true, false],
  [{ web: false }, false, false],
])('given %j, the web is searched: %s; and scholarly indexes: %s', async (choices, web, scholarly) => {
  const { reach } = await requestIn(openFootnote().workspace, null, { question: QUESTION, depth: 'quick', ...choices })
  expect(reach).toMatchObject({ web, scholarly })
})

test('documents given in a thread that searched the web end its searching, until that is asked for', async () => {
  const { footnote, folder, web } = await setUpTeam()
  const { threadId } = await research(footnote, null, { scholarly: true })
  web.requests.length = 0
  await research(footnote, threadId, { files: [join(folder, 'ledger.txt')] })
  await research(footnote, threadId, {})
  expect(web.requests).toEqual([])
  await research(footnote, threadId, { web: true })
  expect((await research(footnote, threadId, { task: ASK })).reach.web).toBe(true)
})

test('beside a folder, a typed link is read and read again by a refresh, and nothing is searched for', async () => {
  const { footnote, folder, web } = await setUpTeam()
  const link = web.urlOf('/review')
  const fetches = () => web.requests.filter(({ url }) => url === link).length
  const { threadId, report } = await research(footnote, null, { question: `${QUESTION} ${link}`, folder })
  expect(report.citations.map(({ source }) => source)).toContain(link)
  const task = { kind: 'refresh', shareDocuments: false } as const
  expect((await research(footnote, threadId, { question: REFRESH_REPORT, task, folder })).refresh?.changes).toEqual([])
  expect([fetches(), web.queries]).toEqual([2, []])

  const kept = await research(footnote, null, { question: `${QUESTION} ${link}`, folder, web: false })
  await research(footnote, kept.threadId, { question: `And ${link}?`, task: ASK })
  expect(fetches()).toBe(2)
})

test('an audit beside a folder fetches what its text cites, which does not let a follow-up search', async () => {
  const { footnote, folder, web } = await setUpTeam()
  const link = web.urlOf('/gazette')
  const pasted = `The tidal turbine cost 4.2 million to build ([Gazette](${link})).`
  const { threadId } = await research(footnote, null, { task: AUDIT, pasted, folder })
  expect(web.requests.map(({ url }) => url)).toContain(link)
  await research(footnote, threadId, {})
  expect(web.queries).toEqual([])
})

test('under Local only, an audit keeps off the web instead of being refused', async () => {
  const footnote = openFootnote()
  await footnote.configure({ localOnly: true })
  const choices = { question: 'Audit', task: AUDIT, depth: 'quick' } as const
  expect((await requestIn(footnote.workspace, null, choices)).reach.web).toBe(false)
})
