import { describe, expect, test } from 'vitest'
import { UserError } from '@shared/errors'
import { openWebAccess, startWeb } from '@testing/web-access'
import { jsonReply, startEngines } from '@testing/web-engines'
import { webConfigFrom } from './config'
import { searchOutcomeSchema } from './types'
import { tidyQuery } from './urls'

const signal = new AbortController().signal
const found = (...urls: string[]) =>
  jsonReply({ results: urls.map((url) => ({ url, title: 'Cranes', content: 'Text.' })) })
const articles = (...titles: string[]) => jsonReply({ query: { search: titles.map((title) => ({ title })) } })
const BLOCK = { status: 202, body: '<div class="anomaly-modal"></div>' }

describe('web engines', () => {
  test('those that are set up come first, and the first with results ends the search', async () => {
    const engines = await startEngines({ tavily: found('https://t.test/'), searxng: found('https://s.test/') })
    expect(await engines.search('cranes')).toMatchObject({ results: [{ engine: 'searxng' }], failures: [] })
    expect(engines.requestsTo('tavily')).toEqual([])
  })

  test('beside the user’s own SearXNG, only an engine that they set up sees a query', async () => {
    const others = { tavily: found('https://t.test/'), duckduckgo: BLOCK, wikipedia: articles('A') }
    const engines = await startEngines(
      { ...others, searxng: { status: 500 }, brave: jsonReply({}) },
      { BRAVE_API_KEY: 'k' },
    )
    expect(await engines.search('cranes')).toMatchObject({ results: [], failures: [{ engine: 'searxng' }] })
    expect(['brave', ...Object.keys(others)].map((name) => engines.requestsTo(name).length)).toEqual([1, 0, 0, 0])
  })

  test('a block is reported, the next engine tried, and the blocker left alone by later runs too', async () => {
    const engines = await startEngines(
      { duckduckgo: BLOCK, tavily: found('https://t.test/') },
      { FOOTNOTE_SEARCH: 'duckduckgo, Tavily' },
    )
    const expected = { results: [{ engine: 'tavily' }], failures: [{ engine: 'duckduckgo', cause: 'blocked' }] }
    expect(searchOutcomeSchema.parse(await engines.search('cranes'))).toMatchObject(expected)
    expect(await engines.newRun().search('ports', 'web', signal)).toMatchObject(expected)
    expect(engines.requestsTo('duckduckgo')).toHaveLength(1)
    expect(engines.requestsTo('wikipedia')).toEqual([])
  })

  test('a wrong key is tried once a run', async () => {
    const engines = await startEngines(
      { tavily: jsonReply({ detail: { error: 'Bad key wrong-key' } }, 401) },
      { FOOTNOTE_SEARCH: 'tavily', TAVILY_API_KEY: 'wrong-key' },
    )
    const reason = 'Tavily rejected the key; correct it in Settings or TAVILY_API_KEY.'
    for (const query of ['cranes', 'ports']) {
      expect((await engines.search(query)).failures).toEqual([{ engine: 'tavily', cause: 'key', reason }])
    }
    expect(engines.requestsTo('tavily')).toHaveLength(1)
    await engines.newRun().search('cranes', 'web', signal)
    expect(engines.requestsTo('tavily')).toHaveLength(2)
  })

  test('with no network, the cause is named and the engine is not tried again', async () => {
    let lookups = 0
    const lookup = () => Promise.reject(Object.assign(new Error(`Failure ${++lookups}`), { code: 'EAI_AGAIN' }))
    const config = webConfigFrom({ FOOTNOTE_SEARCH: 'searxng', SEARXNG_URL: 'http://search.test' })
    const web = openWebAccess({}, { lookup }).session(config)
    await web.search('cranes', 'web', signal)
    const { failures } = await web.search('ports', 'web', signal)
    expect(failures).toMatchObject([{ cause: 'network', reason: expect.stringContaining('could not be looked up') }])
    expect(lookups).toBe(1)
  })

  test('a short retry hint is waited out, and a long one holds until the key changes', async () => {
    const hinted = (seconds: string) => jsonReply({}, 429, { 'retry-after': seconds })
    const replies = [hinted('0'), found('https://t.test/'), hinted('600'), found('https://t.test/')]
    const engines = await startEngines({ tavily: () => replies.shift() ?? {} }, { FOOTNOTE_SEARCH: 'tavily' })
    expect((await engines.search('cranes')).results).toHaveLength(1)
    expect((await engines.search('ports')).failures).toMatchObject([{ cause: 'limit' }])
    expect((await engines.newRun().search('ships', 'web', signal)).failures).toMatchObject([{ cause: 'limit' }])
    expect((await engines.newRun({ TAVILY_API_KEY: 'key' }).search('ships', 'web', signal)).results).toHaveLength(1)
  })

  test('video, social, thin and repeated results are dropped', async () => {
    const kept = ['https://a.test/x', 'https://engineering.linkedin.com/post']
    const dropped = [
      'http://www.a.test/x/?utm_medium=y#z',
      'https://m.youtube.com/watch',
      'https://x.com/a',
      'https://a.test/tag/cranes',
      'ftp://a.test/',
    ]
    const engines = await startEngines({ searxng: found(...kept, ...dropped) }, { FOOTNOTE_SEARCH: 'searxng' })
    expect((await engines.search('cranes')).results.map(({ url }) => url)).toEqual(kept)
  })

  test('a SearXNG may sit under a path and behind a login', async () => {
    const server = await startWeb({ pages: { '/sx/search': found('https://a.test/') } })
    const env = { ...server.env, SEARXNG_URL: server.urlOf('/sx/').replace('//', '//me:p%40ss@') }
    expect((await openWebAccess().session(webConfigFrom(env)).search('cranes', 'web', signal)).results).toHaveLength(1)
    expect(server.requests[0]?.headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`)
  })
})

describe('Wikipedia', () => {
  test('adds two results to the web’s, ten times a minute', async () => {
    const engines = await startEngines({ tavily: found('https://t.test/'), wikipedia: articles('A', 'B', 'C') })
    const counts: number[] = []
    for (let turn = 0; turn < 11; turn++) {
      const { results, failures } = await engines.search('cranes')
      expect(failures).toEqual([])
      counts.push(results.length)
    }
    expect(counts).toEqual([...Array(10).fill(3), 1])
  })

  test('is the last resort', async () => {
    const engines = await startEngines({
      tavily: { status: 500 },
      duckduckgo: BLOCK,
      wikipedia: articles('A', 'B', 'C'),
    })
    const { results, failures } = await engines.search('cranes')
    expect(results).toHaveLength(3)
    expect(failures.map(({ cause }) => cause)).toEqual(['error', 'blocked'])
  })
})

describe('scholarly engines', () => {
  test('are interleaved and merged by DOI or title, past one that fails', async () => {
    const works = [
      { id: 'https://o.test/1', title: 'Noise', doi: 'https://doi.org/10.1000/A' },
      { id: 'https://o.test/2', title: 'Electric cranes in small ports' },
    ]
    const result = [
      { id: '1', source: 'MED', title: 'Dust' },
      { id: '2', source: 'MED', title: 'Electric Cranes in Small Ports.', pubYear: '2020' },
      { id: '3', source: 'MED', title: 'Harbour noise', doi: '10.1000/a', abstractText: 'Less.' },
    ]
    const engines = await startEngines({
      arxiv: { status: 500 },
      openalex: jsonReply({ results: works }),
      europepmc: jsonReply({ resultList: { result } }),
    })
    expect(await engines.search('cranes', 'scholarly')).toMatchObject({
      results: [{ title: 'Noise', abstract: 'Less.' }, { title: 'Dust' }, { engine: 'openalex', published: '2020' }],
      failures: [{ engine: 'arxiv' }],
    })
    expect(engines.requestsTo('tavily')).toEqual([])
  })

  test('leave out a paper that any of them marks as retracted', async () => {
    const pubTypeList = { pubType: ['Journal Article', 'Retracted Publication'] }
    const result = [{ id: '1', source: 'MED', title: 'Noise', doi: '10.1000/a', pubTypeList }]
    const engines = await startEngines({
      openalex: jsonReply({ results: [{ id: 'https://o.test/1', title: 'Noise', doi: 'https://doi.org/10.1000/a' }] }),
      europepmc: jsonReply({ resultList: { result } }),
    })
    expect(await engines.search('cranes', 'scholarly')).toMatchObject({ results: [], retracted: ['10.1000/a'] })
  })

  test('give way to the engines that are named', async () => {
    const engines = await startEngines({ searxng: found('https://s.test/') }, { FOOTNOTE_SEARCH: 'searxng' })
    expect((await engines.search('cranes', 'scholarly')).results).toMatchObject([{ engine: 'searxng' }])
  })
})

describe('queries', () => {
  test.each([
    ['!g cranes w! :de <3 \\first', 'g cranes w de 3 first'],
    ['"electric cranes"\nsite:a.test -bird', '"electric cranes" site:a.test -bird'],
    [' ?! ', ''],
  ])('%j is sent as %j', (query, sent) => {
    expect(tidyQuery(query)).toBe(sent)
  })

  test('are shortened between words', () => {
    expect(tidyQuery('electrification '.repeat(40))).toMatch(/^(?:electrification ){20,24}electrification$/)
    expect(tidyQuery('ab '.repeat(90)).split(' ')).toHaveLength(50)
  })
})

describe('configuration', () => {
  test('variables override what is saved', () => {
    const saved = { tavily: 'saved', brave: 'saved', openalex: null, searxng: null }
    expect(webConfigFrom({ TAVILY_API_KEY: 'set', FOOTNOTE_ALLOW_HOSTS: 'a.test, B.test:81' }, saved)).toEqual({
      crossrefUrl: 'https://api.crossref.org',
      settings: { ...saved, tavily: 'set' },
      engines: null,
      allowHosts: ['a.test', 'b.test:81'],
    })
  })

  test('none means that nobody is asked', async () => {
    const engines = await startEngines({ tavily: found('https://t.test/') }, { FOOTNOTE_SEARCH: 'none' })
    expect(await engines.search('cranes')).toMatchObject({ results: [], failures: [{ engine: 'none' }] })
  })

  test.each([
    { FOOTNOTE_SEARCH: 'altavista' },
    { FOOTNOTE_SEARCH: 'brave' },
    { FOOTNOTE_SEARCH: 'searxng' },
    { SEARXNG_URL: 'localhost:8888' },
    { TAVILY_API_KEY: '“key”' },
  ])('%j is refused at once', (env) => {
    expect(() => openWebAccess().session(webConfigFrom(env))).toThrow(UserError)
  })
})
