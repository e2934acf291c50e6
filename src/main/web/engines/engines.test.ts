import { jsonReply, startEngines } from '@testing/web-engines'
import type { Page } from '@testing/web-server'
import { expect, test } from 'vitest'

const KEY = 'secret-0123456789'

async function ask(name: string, reply: Page, env: Record<string, string> = {}, query = 'What are electric cranes?') {
  const engines = await startEngines({ [name]: reply }, { FOOTNOTE_SEARCH: name, BRAVE_API_KEY: KEY, ...env })
  const outcome = await engines.search(query)
  const [request] = engines.requestsTo(name)
  return { ...outcome, request, parameters: Object.fromEntries(new URL(request?.url ?? '').searchParams) }
}

test('Tavily is asked with a key, or in its keyless mode', async () => {
  const hit = { url: 'https://a.test/x', title: 'Cranes', content: 'Quiet.', published_date: 'Fri, 01 Mar 2024' }
  const keyed = await ask('tavily', jsonReply({ results: [hit] }), { TAVILY_API_KEY: KEY })
  expect(keyed.results).toMatchObject([{ url: hit.url, snippet: 'Quiet.', engine: 'tavily', published: '2024-03-01' }])
  expect(keyed.request?.headers.authorization).toBe(`Bearer ${KEY}`)
  expect(JSON.parse(keyed.request?.body ?? '')).toMatchObject({ query: 'What are electric cranes?' })

  const keyless = await ask('tavily', jsonReply({ results: [] }))
  expect(keyless).toMatchObject({ results: [], failures: [] })
  expect(keyless.request?.headers['x-tavily-access-mode']).toBe('keyless')
  expect(keyless.request?.headers.authorization).toBeUndefined()
})

test('Brave’s snippets lose their markup', async () => {
  const hit = { url: 'https://a.test/', title: 'Q&amp;A', description: '<strong>Crane</strong>s lift &lt; 5&nbsp;t' }
  const { results, request } = await ask('brave', jsonReply({ web: { results: [hit] } }))
  expect(results).toMatchObject([{ title: 'Q&A', snippet: 'Cranes lift < 5 t' }])
  expect(request?.headers['x-subscription-token']).toBe(KEY)
  expect(await ask('brave', jsonReply({ type: 'search' }))).toMatchObject({ results: [], failures: [] })
})

test('DuckDuckGo’s page is read without its ads and redirects', async () => {
  const row = (href: string, extra = '') => `<div class="result web-result ${extra}">
    <h2><a class="result__a" href="${href}">Cranes</a></h2><a class="result__snippet"><b>Quiet</b> ones.</a></div>`
  const page = `<html><body><div id="links">${row('https://shop.test/', 'result--ad')}
    ${row('https://duckduckgo.com/y.js?ad=1')}${row('//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.test%2Fx&amp;rut=1')}
    ${row('https://b.test/')}</div></body></html>`
  const { results, request } = await ask('duckduckgo', page, {}, '!w cranes')
  expect(results).toMatchObject([{ url: 'https://a.test/x', snippet: 'Quiet ones.' }, { url: 'https://b.test/' }])
  expect(request).toMatchObject({ method: 'POST', body: 'q=w+cranes&b=&kl=wt-wt' })
  expect(await ask('duckduckgo', '<div id="links"></div>')).toMatchObject({ results: [], failures: [] })
})

test('Wikipedia is asked for keywords, and its titles become addresses', async () => {
  const reply = jsonReply({ query: { search: [{ title: 'Why cranes?', snippet: '<span class="m">Crane</span>' }] } })
  const { results, parameters } = await ask('wikipedia', reply)
  expect(parameters.srsearch).toBe('electric cranes')
  expect(results).toMatchObject([{ url: expect.stringMatching(/\/wiki\/Why_cranes%3F$/), snippet: 'Crane' }])
})

test('arXiv’s feed gives papers', async () => {
  const feed = `<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>Query</title><entry>
    <id>http://arxiv.org/abs/2401.00001v2</id><title>Cranes &amp;\n  grids</title><summary> For n &lt; 5. </summary>
    <published>2024-01-02T10:00:00Z</published><author><name>Port Institute</name></author>
    <link title="pdf" href="http://arxiv.org/pdf/2401.00001v2"/><arxiv:doi>10.1000/AB</arxiv:doi></entry></feed>`
  const { results, parameters } = await ask('arxiv', feed)
  expect(parameters.search_query).toBe('all:electric AND all:cranes')
  expect(results).toEqual([
    {
      url: 'https://arxiv.org/abs/2401.00001v2',
      title: 'Cranes & grids',
      snippet: 'For n < 5.',
      engine: 'arxiv',
      abstract: 'For n < 5.',
      fullTextUrl: 'https://arxiv.org/pdf/2401.00001v2',
      authors: ['Port Institute'],
      published: '2024-01-02',
      doi: '10.1000/ab',
    },
  ])
})

test('OpenAlex’s abstracts are put back in order, and retracted work is left out', async () => {
  const work = {
    id: 'https://openalex.org/W1',
    doi: 'https://doi.org/10.1000/ab',
    title: 'Cranes',
    abstract_inverted_index: { lift: [1], Cranes: [0], more: [2, 4], and: [3] },
    authorships: [{ author: { display_name: 'Port Institute' } }],
    primary_location: null,
    best_oa_location: { pdf_url: 'https://a.test/ab.pdf' },
  }
  const { results, retracted } = await ask(
    'openalex',
    jsonReply({
      results: [work, { id: 'https://a.test/2', doi: 'https://doi.org/10.1000/cd', title: 'T', is_retracted: true }],
    }),
  )
  expect(results).toMatchObject([
    { url: work.doi, doi: '10.1000/ab', abstract: 'Cranes lift more and more', fullTextUrl: 'https://a.test/ab.pdf' },
  ])
  expect(retracted).toEqual(['10.1000/cd'])
})

test('OpenAlex is sent a key only if there is one, and no failure repeats it', async () => {
  const keyed = { OPENALEX_API_KEY: KEY }
  expect((await ask('openalex', jsonReply({ results: [] }))).parameters).not.toHaveProperty('api_key')
  const spent = await ask('openalex', { status: 429 }, keyed)
  expect(spent).toMatchObject({
    parameters: { api_key: KEY },
    failures: [{ reason: expect.stringMatching(/tomorrow/) }],
  })
  expect((await ask('openalex', jsonReply({ error: KEY }, 401), keyed)).failures).toMatchObject([
    { cause: 'key', reason: 'OpenAlex rejected the key; correct it in Settings or OPENALEX_API_KEY.' },
  ])
})

test('Europe PMC needs little more than an id', async () => {
  const fullTextUrl = [
    { url: 'https://a.test/paid.pdf', availabilityCode: 'S', documentStyle: 'pdf' },
    { url: 'https://a.test/open.pdf', availabilityCode: 'OA', documentStyle: 'pdf' },
  ]
  const result = [
    {
      id: '1',
      source: 'MED',
      title: 'Noise',
      abstractText: '<h4>Aim</h4>Sleep.',
      pubYear: '2020',
      fullTextUrlList: { fullTextUrl },
    },
    { id: '2', source: 'PPR', title: 'Dust' },
  ]
  expect((await ask('europepmc', jsonReply({ resultList: { result } }))).results).toMatchObject([
    { abstract: 'Aim Sleep.', published: '2020', fullTextUrl: 'https://a.test/open.pdf' },
    { url: 'https://europepmc.org/article/PPR/2', abstract: null },
  ])
})

test.each<[string, Page, string, string]>([
  ['tavily', jsonReply({ error: { code: 'daily_cap_reached', retry_after_seconds: 900 } }), 'limit', 'without a key'],
  ['tavily', jsonReply({ results: 'none' }), 'error', 'cannot read'],
  ['brave', jsonReply({ error: { code: 'SUBSCRIPTION_TOKEN_INVALID', detail: KEY } }, 422), 'key', 'BRAVE_API_KEY'],
  ['brave', { status: 302, headers: { location: '/elsewhere' } }, 'error', 'HTTP 302'],
  ['duckduckgo', { status: 202, body: '<p>Wait' }, 'blocked', 'blocked'],
  ['duckduckgo', '<div id="links"><form id="challenge-form"></form></div>', 'blocked', 'blocked'],
  ['searxng', { status: 403 }, 'blocked', 'search.formats'],
  ['searxng', '<html><body>Are you a robot?', 'blocked', 'blocked'],
  ['searxng', jsonReply({ results: [], unresponsive_engines: [['a', 'timeout']] }), 'error', 'engines behind it'],
  ['arxiv', '<feed><entry><id>http://arxiv.org/api/errors#x</id><title>Error</title></entry></feed>', 'error', 'arXiv'],
  ['arxiv', { status: 503 }, 'limit', 'limit'],
  ['openalex', { status: 429 }, 'limit', 'OPENALEX_API_KEY'],
])('%s’s refusal is a failure, not "no results" (%#)', async (engine, reply, cause, words) => {
  const { results, failures } = await ask(engine, reply)
  expect({ results, failures }).toEqual({
    results: [],
    failures: [{ engine, cause, reason: expect.stringContaining(words) }],
  })
  expect(failures[0]?.reason).not.toContain(KEY)
})
