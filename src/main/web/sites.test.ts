import { expect, test } from 'vitest'
import { isOnSites, sitesSchema } from '@shared/runs/sites'
import { openWebAccess, startWeb } from '@testing/web-access'
import { jsonReply, startEngines } from '@testing/web-engines'
import { webConfigFrom } from './config'
import { resultsFrom } from './results'

const signal = new AbortController().signal
const found = (...urls: string[]) => jsonReply({ results: urls.map((url) => ({ url, title: url, content: 'Text.' })) })

test.each([
  ['https://www.Port.test/a?b=c', 'port.test'],
  ['*.port.test.', 'port.test'],
  ['bücher.test', 'xn--bcher-kva.test'],
  ['127.0.0.1:8080/a', '127.0.0.1:8080'],
  ...['', 'port', 'two words.test', '123', 'me@port.test', 'ftp://port.test', 'a..test'].map((typed) => [typed, null]),
])('“%s” is the site %s', (typed, site) => {
  const { data, error } = sitesSchema.safeParse([typed])
  expect(data?.[0] ?? error?.issues[0].message).toEqual(site ?? expect.stringContaining(`“${typed}” is not a site`))
})

test.each([
  ['https://port.test/a', true],
  ['http://docs.PORT.test.:81/', true],
  ['https://airport.test/', false],
  ['https://port.test.other.test/port.test', false],
  ['https://port.test@other.test/', false],
])('%s is on port.test: %s', (address, isOn) => {
  expect(isOnSites(address, ['port.test'])).toBe(isOn)
})

test('a forum is left out of results, unless it is a chosen site', () => {
  const hits = [{ url: 'https://www.reddit.com/r/ferries/1', title: 'Fares' }]
  expect([[], ['reddit.com']].map((sites) => resultsFrom('searxng', hits, sites).length)).toEqual([0, 1])
})

test('engines are asked for the sites, and what they find elsewhere is dropped', async () => {
  const paper = (title: string, landing: string, pdf: string) => ({
    id: landing,
    display_name: title,
    title,
    primary_location: { landing_page_url: landing },
    best_oa_location: { pdf_url: pdf },
  })
  const works = [
    paper('On', 'https://port.test/1', 'https://b.test/1.pdf'),
    paper('Off', 'https://b.test/2', 'https://b.test/2.pdf'),
  ]
  const engines = await startEngines(
    {
      searxng: found('https://airport.test/'),
      tavily: found('https://other.test/', 'https://docs.port.test/'),
      wikipedia: jsonReply({}),
      openalex: jsonReply({ results: works }),
    },
    { FOOTNOTE_SEARCH: 'searxng,tavily,wikipedia,openalex' },
  )
  const sites = ['port.test', 'quay.test']
  const run = engines.newRun({}, sites)

  expect((await run.search('cranes site:other.test', 'web', signal)).results).toMatchObject([
    { url: 'https://docs.port.test/' },
  ])
  expect(new URL(engines.requestsTo('searxng')[0].url).searchParams.get('q')).toBe(
    'cranes site:port.test OR site:quay.test',
  )
  expect(JSON.parse(engines.requestsTo('tavily')[0].body)).toMatchObject({ query: 'cranes', include_domains: sites })
  expect(engines.requestsTo('wikipedia')).toEqual([])
  expect((await run.search('cranes', 'scholarly', signal)).results).toMatchObject([
    { url: 'https://port.test/1', fullTextUrl: null },
  ])
})

test('a redirect off the site is not followed', async () => {
  const other = await startWeb({ pages: { '/': 'Elsewhere.' } })
  const own = await startWeb({ pages: { '/': { status: 302, headers: { location: other.urlOf('/') } } } })
  const config = { ...webConfigFrom({ FOOTNOTE_ALLOW_HOSTS: '127.0.0.1' }), sites: [new URL(own.urlOf('/')).host] }
  const outcome = await openWebAccess().session(config).fetch(own.urlOf('/'), signal)
  expect(outcome).toMatchObject({ failure: 'policy', reason: expect.stringMatching(/redirects to .* was kept to/) })
  expect(other.requests).toEqual([])
})
