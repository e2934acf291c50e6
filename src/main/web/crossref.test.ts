import { expect, test } from 'vitest'
import { describeRetraction } from '@shared/report/schema'
import { crossrefPages, crossrefPath } from '@testing/crossref'
import { openWebAccess, startWeb } from '@testing/web-access'
import type { Page } from '@testing/web-server'
import { webConfigFrom } from './config'
import { workIn } from './crossref'
import { isDeadLink } from './types'

const { signal } = new AbortController()
const PAPER = { title: 'Tides &amp; <i>turbines</i>', authors: ['A. Author'], year: 2020, abstract: 'It turns.' }

async function setUp(pages: Record<string, Page>) {
  const server = await startWeb({ pages })
  const web = openWebAccess().session(webConfigFrom({ ...server.env, CROSSREF_URL: server.urlOf('/crossref') }))
  return { server, web, lookUp: (doi: string) => web.lookUpDoi(doi, signal) }
}

test('tells a work, a retracted one, another agency’s DOI and one that nobody registered apart', async () => {
  const { lookUp } = await setUp(
    crossrefPages({
      '10.5555/a(1)<2>': PAPER,
      '10.5555/b': { ...PAPER, retracted: '2022-03-04' },
      '10.5555/c': { agency: 'DataCite' },
    }),
  )
  expect(await Promise.all(['a(1)<2>', 'b', 'c', 'd'].map((end) => lookUp(`10.5555/${end}`)))).toMatchObject([
    { state: 'found', work: { ...PAPER, title: 'Tides & turbines', retraction: null } },
    { state: 'found', work: { retraction: { date: '2022-03-04', notice: '10.5555/b.notice' } } },
    { state: 'unasked', reason: expect.stringContaining('DataCite') },
    { state: 'unknown' },
  ])
})

test('neither a correction nor the notice of a retraction is a retracted work', () => {
  const message = { DOI: '10.5555/n', 'updated-by': [{ type: 'correction' }], 'update-to': [{ type: 'retraction' }] }
  expect(workIn(JSON.stringify({ message }))?.retraction).toBeNull()
})

test.each([
  ['withdrawal', 'Withdrawn in 2022'],
  ['removal', 'Removed by its publisher in 2022'],
  ['partial_retraction', 'Partly retracted in 2022'],
  ['Partial Retraction', 'Partly retracted in 2022'],
  ['expression_of_concern', null],
  ['erratum', null],
])('an update of type %s reads: %s', async (as, words) => {
  const { lookUp } = await setUp(crossrefPages({ '10.5555/a': { retracted: '2022-03-04', as } }))
  const outcome = await lookUp('10.5555/a')
  const work = outcome.state === 'found' ? outcome.work : undefined
  expect(work?.retraction && describeRetraction(work.retraction)).toBe(words)
  expect(work?.hasConcern).toBe(as === 'expression_of_concern')
})

test('a limit sent as HTML is no answer, and Crossref is then left alone', async () => {
  const { lookUp, server } = await setUp({ [crossrefPath('10.5555/a')]: { status: 429, body: '<html>Slow</html>' } })
  const limited = { state: 'unasked', reason: 'Crossref asked for fewer requests.', hasFailed: true }
  expect([await lookUp('10.5555/a'), await lookUp('10.5555/b')]).toEqual([limited, limited])
  expect(server.requests).toHaveLength(1)
})

test.each([{ status: 503 }, { body: '<html>Sign in</html>' }])('%o does not make a DOI unknown', async (reply) => {
  const { lookUp } = await setUp({ [crossrefPath('10.5555/a')]: reply })
  expect(await lookUp('10.5555/a')).toMatchObject({ state: 'unasked' })
})

test.each([
  [{}, true],
  [{ FOOTNOTE_SEARCH: 'none' }, false],
  [{ FOOTNOTE_SEARCH: 'searxng' }, false],
  [{ FOOTNOTE_SEARCH: 'arxiv,crossref' }, true],
])('with %o, Crossref may be asked: %s', (env, isAsked) => {
  const { crossrefUrl, engines } = webConfigFrom(env)
  expect(crossrefUrl !== null).toBe(isAsked)
  expect(engines ?? []).not.toContain('crossref')
})

test('a link is dead only if its site says so, or has no address while another site answers', async () => {
  const statuses = [404, 410, 403, 500]
  const { web, server } = await setUp(Object.fromEntries(statuses.map((status) => [`/${status}`, { status }])))
  const urls = [...statuses.map((status) => server.urlOf(`/${status}`)), 'http://nowhere.test/', 'ftp://nowhere.test/']
  const tried = (await Promise.all(urls.map((url) => web.fetch(url, signal)))).filter((outcome) => !outcome.ok)
  expect(tried.map(({ failure }) => failure)).toEqual(['gone', 'gone', 'declined', 'declined', 'no-host', 'policy'])
  expect(tried.map((one) => isDeadLink(one, tried))).toEqual([true, true, false, false, true, false])
  expect(isDeadLink({ failure: 'no-host' }, tried.slice(4))).toBe(false)
})
