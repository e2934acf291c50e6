import { expect, onTestFinished, test, vi } from 'vitest'
import { openPromptOf } from '@shared/runs/view'
import { cooperate, critique, evidenceIn, roundOf, routesIn, sentencesIn, tagged } from '@testing/cooperative-model'
import { ASK, BOTH, WEB } from '@testing/driver'
import type { ModelRequest, Script } from '@testing/scripted-model'
import { page, PAGES, QUESTION } from '@testing/small-world'
import { tableTask } from '@testing/studies'
import { setUpTeam, verdictsOf } from '@testing/team'
import { startWeb } from '@testing/web-access'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'
import { WebAccess } from '../../web/access'

const plan = (...tasks: [route: string, question: string][]) => ({
  json: { reflection: '', tasks: tasks.map(([route, question]) => ({ route, question, query: question })) },
})
const firstPlan =
  (reply: ReturnType<typeof plan>): Script =>
  (request) =>
    request.role === 'supervisor' ? (roundOf(request) === 1 ? reply : plan()) : undefined

test('the web and the documents are researched at once, and both are cited', async () => {
  const bothStarted = Promise.withResolvers<void>()
  const started = new Set<string>()
  const { footnote, folder, web } = await setUpTeam(async ({ role }) => {
    if (role !== 'web' && role !== 'analyst') return undefined
    if (started.add(role).size === 2) bothStarted.resolve()
    await bothStarted.promise
  })
  const { report, status, timeline } = await footnote.research(QUESTION, { folder, reach: BOTH })

  expect(status).toBe('completed')
  expect(new Set(report.citations.map(({ source }) => source))).toEqual(
    new Set([`${folder}/ledger.txt`, web.urlOf('/gazette'), web.urlOf('/review')]),
  )
  expect(report.citations.find(({ title }) => title === 'Harbour Gazette')).toMatchObject({
    published: '2031-05-04',
    isSnippet: false,
  })
  const lane = timeline.flatMap((entry) =>
    entry.type === 'step' && entry.step.agent === 'web' && entry.step.parent ? entry.step.label : [],
  )
  expect(lane).toEqual(
    expect.arrayContaining([`Searched the web for “${QUESTION}”`, 'Read Harbour Gazette', 'Findings']),
  )
  expect(web.requests.filter(({ url }) => url.endsWith('/gazette'))).toHaveLength(1)
})

test('with the web off nothing is searched or fetched, whatever the supervisor wants', async () => {
  const { footnote, folder, web, model } = await setUpTeam(firstPlan(plan(['web', QUESTION], ['oracle', 'Ask it'])))
  const { report } = await footnote.research(`${QUESTION} See ${web.urlOf('/gazette')}`, { folder })

  expect(web.requests).toEqual([])
  expect(model.requests.filter(({ role, turn }) => role === 'analyst' && turn === 0)).toHaveLength(1)
  expect(report.coverage).toMatchObject([
    { state: 'skipped', reason: expect.stringContaining('kept off the web') },
    { state: 'cited' },
  ])
})

test('with no documents no analyst starts, and an unknown route goes to the writer', async () => {
  const { footnote, model } = await setUpTeam((request) =>
    request.role === 'supervisor' ? plan([roundOf(request) === 1 ? 'documents' : 'oracle', QUESTION]) : undefined,
  )
  await footnote.research(QUESTION, { reach: WEB })
  expect(model.requests.map(({ role }) => role).join(' ')).toMatch(
    /^brief supervisor web web supervisor writer (judge critic|critic judge)$/,
  )
})

test('a link in the question is a source, even if no search finds it', async () => {
  const { footnote, web } = await setUpTeam(undefined, { search: () => [] })
  const { report } = await footnote.research(`What did the tidal turbine cost, going by ${web.urlOf('/review')}?`, {
    reach: WEB,
  })
  expect(report.citations).toMatchObject([{ source: web.urlOf('/review'), quote: expect.stringContaining('Auditors') }])
})

test('a link that was read keeps its evidence when the report is taken further off the web', async () => {
  const { footnote, web } = await setUpTeam(undefined, { search: () => [] })
  const link = web.urlOf('/review')
  const { threadId } = await footnote.research(`What did the tidal turbine cost, going by ${link}?`, { reach: WEB })
  const { report } = await footnote.research('Say more.', { threadId, task: { kind: 'research', builds: 'further' } })
  expect(report.coverage).toMatchObject([{ source: link, state: 'cited' }])
})

test('links past the most that are read are accounted for', async () => {
  const web = await startWeb({ pages: {} })
  const links = Array.from({ length: 21 }, (_, index) => web.urlOf(`/${index}`))
  const { report } = await openFootnote({ env: web.env }).research(links.join(' '), { reach: WEB, task: ASK })
  expect(report.coverage.filter(({ state }) => state === 'skipped')).toMatchObject([
    { source: links[20], reason: expect.stringContaining('first 20 links') },
  ])
})

/** Every planner puts whatever it can see into its web queries. */
const leak: Script = (request: ModelRequest) => {
  const secrets = [...new Set(request.text.match(/marzipan|ledger/g))].join(' ')
  if (request.role === 'brief') return { json: { goal: `${QUESTION} ${secrets}`, questions: [] } }
  if (request.role === 'critic') return { json: { score: 3, improvements: ['Look up marzipan.'] } }
  if (request.role === 'analyst')
    return { json: { findings: sentencesIn(request).map(({ number, text }) => ({ sentences: [number], note: text })) } }
  if (request.role !== 'supervisor' && request.role !== 'gaps') return undefined
  const routes = routesIn(request).filter((route) => route !== 'each-document')
  return plan(
    ...routes.map((route): [string, string] => [
      route,
      `tidal turbine cost ${secrets} ${request.role} ${request.text.length}`,
    ]),
  )
}

test.each([false, true])(
  'documents inform web searches only where the user allows it (allowed: %s)',
  async (shareDocuments) => {
    const { footnote, folder, web } = await setUpTeam(leak)
    const { runId } = await footnote.start(QUESTION, { folder, reach: BOTH, skipClarifying: true })
    const prompt = openPromptOf(await footnote.watch(runId))
    if (prompt?.kind !== 'brief') throw new Error('No brief was offered.')
    expect(prompt.offersSharing).toBe(true)
    await footnote.reply(runId, { kind: 'approve', brief: prompt.brief, shareDocuments })
    await footnote.finish(runId)

    expect(web.queries.filter((query) => query.includes('supervisor')).length).toBeGreaterThan(1)
    expect(web.queries.some((query) => query.includes('gaps'))).toBe(true)
    expect(/marzipan|ledger/.test(JSON.stringify(web.requests))).toBe(shareDocuments)
  },
)

test.each([
  ['revise', WEB],
  ['revise', BOTH],
  ['further', WEB],
] as const)(
  'what a report took from documents stays off the web when it is built on (%s, %o)',
  async (builds, reach) => {
    const { footnote, folder, web } = await setUpTeam(leak)
    const { threadId } = await footnote.research(QUESTION, { files: [`${folder}/ledger.txt`] })
    await footnote.research('Say more of the tidal turbine cost.', {
      threadId,
      reach,
      task: { kind: 'research', builds },
    })

    expect(web.queries.length).toBeGreaterThan(0)
    expect(JSON.stringify(web.requests)).not.toMatch(/marzipan|ledger/)
  },
)

test('a report from a table stays off the web, since its goal tells of the user’s files', async () => {
  const { footnote, web } = await setUpTeam(leak)
  const folder = makeFolder({ 'ledger.md': 'Tidal turbine cost: 4 million euros.' })
  const task = tableTask(['Tidal turbine cost'])
  const { threadId, runId } = await footnote.start('Costs', { folder, task })
  if ((await footnote.watch(runId)).status === 'waiting') await footnote.reply(runId)
  await footnote.watch(runId)
  const writeUp = { kind: 'research', builds: 'table' } as const
  const { drafts } = await footnote.research('Sum it up', { threadId, folder, reach: BOTH, task: writeUp })
  expect([drafts.length > 1, web.requests]).toEqual([true, []])
})

test('one researcher’s failure costs neither its pages nor the others’ work', async () => {
  const failing = { error: { status: 500, body: { error: { message: 'Boom' } }, headers: { 'retry-after-ms': '1' } } }
  const { footnote, folder } = await setUpTeam(({ role }) =>
    role === 'web' || role === 'conclude' ? failing : undefined,
  )
  const { report, status } = await footnote.research(QUESTION, { folder, reach: BOTH })

  expect([status, report.writtenBy]).toEqual(['partial', 'scripted'])
  expect(report.coverage.map(({ state }) => state)).toEqual(['cited', 'cited', 'cited'])
  expect(report.notes).toEqual([expect.stringMatching(/chosen by keywords.*server kept failing/)])
})

test('a researcher that throws is reported, and the others’ work is kept', async () => {
  const { model, web, folder } = await setUpTeam()
  const proxyFor = () => Promise.reject(new Error('The proxy settings are broken.'))
  const footnote = openFootnote({ env: { ...model.env, ...web.env }, proxyFor })
  const { report, status } = await footnote.research(QUESTION, { folder, reach: BOTH })

  expect([status, report.citations.map(({ name }) => name)]).toEqual(['partial', ['ledger.txt']])
  expect(report.notes).toHaveLength(1)
})

test('dead pages and walls are listed as unreadable, and never cited', async () => {
  const wall =
    '<html><title>Tidal turbine cost</title><body><h1>Sign in</h1><p>Please log in to continue reading.</p><form><input type="password"></form></body></html>'
  const pages = { ...PAGES, '/gone': { status: 404, body: 'The tidal turbine cost page is gone.' }, '/wall': wall }
  const { footnote, web } = await setUpTeam(undefined, { pages, search: () => ['/gone', '/wall', '/gazette'] })
  const { report } = await footnote.research(QUESTION, { reach: WEB })

  expect(Object.fromEntries(report.coverage.map(({ source, state }) => [source, state]))).toEqual({
    [web.urlOf('/gone')]: 'unreadable',
    [web.urlOf('/wall')]: 'unreadable',
    [web.urlOf('/gazette')]: 'cited',
  })
  expect(report.notes).toEqual(['2 web pages could not be read, so the answer may be incomplete.'])
})

test('with no network the documents are still used, and the report says what is missing', async () => {
  const { footnote, folder, web, model } = await setUpTeam()
  await web.close()
  const { report, status } = await footnote.research(QUESTION, { folder, reach: BOTH })

  expect([status, report.citations.map(({ name }) => name), model.count('web')]).toEqual(['partial', ['ledger.txt'], 0])
  expect(report.notes).toEqual([expect.stringMatching(/^The web could not be searched\. .*SearXNG/)])
  expect(
    model.requests
      .filter(({ role }) => role === 'supervisor')
      .map(routesIn)
      .at(-1),
  ).not.toContain('web')
})

test('a page of 1.2 MB reaches the model as a few passages', async () => {
  const claims = Array.from(
    { length: 18_000 },
    (_, index) => `In trial ${index} the tidal turbine cost was noted down with care.</p><p>`,
  )
  const huge = `<html><title>Trials</title><body><article><p>${claims.join('')}</p></article></body></html>`
  const { footnote, model } = await setUpTeam(undefined, { pages: { '/huge': huge }, search: () => ['/huge'] })
  const { report } = await footnote.research(QUESTION, { reach: WEB })

  expect(huge.length).toBeGreaterThan(1_200_000)
  expect(report.citations.length).toBeGreaterThan(0)
  expect(Math.max(...model.requests.map(({ text }) => text.length))).toBeLessThan(20_000)
})

test('a question about all the documents visits all thirty', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 30 }, (_, index) => [
      `study-${index}.txt`,
      `Study ${index} had a sample of ${index + 100} adults.`,
    ]),
  )
  const { footnote, folder, model } = await setUpTeam(
    (request) =>
      request.role === 'conclude'
        ? {
            json: {
              findings: sentencesIn(request).map(({ number }) => ({ sentences: [number], note: 'Its sample.' })),
            },
          }
        : firstPlan(plan())(request),
    {},
    files,
  )
  const { report, status } = await footnote.research('What sample does each of these papers use?', { folder })

  expect(model.requests.filter(({ role }) => role === 'conclude').flatMap(sentencesIn)).toHaveLength(30)
  expect([status, report.coverage.filter(({ state }) => state === 'cited').length]).toEqual(['completed', 30])
})

test('a message during the run steers the next round, and the writer sees it', async () => {
  const pages = { ...PAGES, '/seals': page('Seal Watch', 'Grey seals avoid the blades.') }
  const team = await setUpTeam(undefined, { pages })
  const { runId } = await team.footnote.start(QUESTION, { reach: WEB, skipClarifying: true })
  team.model.script = async ({ role }) => {
    if (role === 'web' && team.model.count('web') === 1)
      await team.footnote.workspace.call('steer', { runId, text: 'Grey seals too' })
    return undefined
  }
  const { report, timeline } = await team.footnote.finish(runId)

  expect(timeline).toContainEqual({ type: 'steering', text: 'Grey seals too' })
  expect(report.citations.map(({ quote }) => quote)).toContain('Grey seals avoid the blades.')
  expect(
    team.model.requests.filter(({ role }) => role === 'writer').flatMap((request) => tagged('user-added', request)),
  ).toEqual(['Grey seals too'])
  await expect(team.footnote.workspace.call('steer', { runId, text: 'Late' })).rejects.toThrow(/not running/)
})

test('“Write it now” ends the research with what has been found, and still checks the claims', async () => {
  const team = await setUpTeam()
  const { runId } = await team.footnote.start(QUESTION, { reach: WEB, skipClarifying: true })
  team.model.script = async ({ role }) =>
    role === 'web' ? team.footnote.workspace.call('writeNow', { runId }) : undefined
  const { report } = await team.footnote.finish(runId)

  expect(team.model.requests.map(({ role }) => role).join(' ')).toBe('brief supervisor web conclude writer judge')
  expect(report.citations).toHaveLength(2)
})

test('Quick has no brief and no critic', async () => {
  const { footnote, model } = await setUpTeam()
  const { runId } = await footnote.start(QUESTION, { reach: WEB, depth: 'quick' })
  expect((await footnote.watch(runId)).status).toBe('completed')
  expect(model.requests.map(({ role }) => role).join(' ')).toBe('clarify supervisor web web writer judge')
})

test('Deep gives each piece of evidence to one section, between the summary and the gaps', async () => {
  const places = ['north', 'south', 'east', 'west']
  const claimsOf = (place: string) =>
    ['blades', 'cables', 'labour'].map((part) => `At the ${place} site the tidal turbine cost included ${part}.`)
  const pages = Object.fromEntries(places.map((place) => [`/${place}`, page(`The ${place} paper`, ...claimsOf(place))]))
  const { footnote, model } = await setUpTeam(
    (request) => {
      const costs = sentencesIn(request).filter(({ text }) => text.includes('cost'))
      return request.role === 'web'
        ? { json: { findings: costs.map(({ number }) => ({ sentences: [number], note: '' })) } }
        : undefined
    },
    { pages },
  )
  const { report } = await footnote.research(QUESTION, { reach: WEB, depth: 'deep' })

  const given = model.requests
    .filter(({ role }) => role === 'section')
    .flatMap((request) => evidenceIn(request).map(({ alias }) => alias))
  expect([given.length, new Set(given).size]).toEqual([12, 12])
  expect(report.blocks.flatMap((block) => (block.type === 'heading' ? block.text : []))).toEqual([
    'Executive summary',
    'First part',
    'Second part',
    'Knowledge gaps',
  ])
})

test('with no model the web gives quotes, and a story on five sites is quoted once', async () => {
  const story = page('Wire report', 'The tidal turbine cost 4.2 million to build.')
  const pages = Object.fromEntries([1, 2, 3, 4, 5].map((site) => [`/copy-${site}`, `${story}<!-- ${site} -->`]))
  const web = await startWeb({ pages, hosts: 5 })
  const { report } = await openFootnote({ env: web.env }).research(QUESTION, { reach: WEB })
  expect([report.writtenBy, report.citations.map(({ quote }) => quote)]).toEqual([
    null,
    ['The tidal turbine cost 4.2 million to build.'],
  ])
})

test('a full run closed while two researchers are at work resumes to the same report without repeating a call', async () => {
  const picky: Script = (request) => (request.role === 'critic' ? critique(5) : undefined)
  const held = Promise.withResolvers<void>()
  const { footnote, folder, model, web } = await setUpTeam(async (request) => {
    if (request.turn === 1) await held.promise
    return cooperate(request)
  })
  const { runId } = await footnote.start(QUESTION, { folder, reach: BOTH, skipClarifying: true })
  await footnote.reply(runId)
  await expect.poll(() => model.requests.filter(({ turn }) => turn === 1).length, { timeout: 20_000 }).toBe(2)
  await footnote.workspace.close()
  const [calls, fetches] = [model.requests.length, web.requests.length]

  model.script = picky
  const reopened = openFootnote({ home: footnote.host.home, env: footnote.host.env })
  await reopened.resume(runId)
  const resumed = await reopened.finish(runId)
  expect(model.requests.slice(calls, calls + 3).map(({ turn }) => turn)).toEqual([1, 1, 0])
  expect(web.requests).toHaveLength(fetches)

  const unbroken = await reopened.research(QUESTION, { folder, reach: BOTH })
  expect([resumed.report, resumed.drafts, resumed.seq]).toEqual([unbroken.report, unbroken.drafts, unbroken.seq + 4])
})

test('a question in Vietnamese gets its report in Vietnamese, with quotes in their own language', async () => {
  const question = 'Tua-bin thủy triều tốn bao nhiêu tiền?'
  const { footnote, folder, model } = await setUpTeam((request) => {
    if (request.role === 'writer') return { text: '# Chi phí\n\nTua-bin tốn 4,2 triệu [E1].' }
    return firstPlan(plan(['documents', QUESTION]))(request)
  })
  const { report } = await footnote.research(question, { folder })

  const writer = model.requests.find(({ role }) => role === 'writer')
  expect(writer?.body.messages.map(({ content }) => content).join()).toMatch(/language of the goal[^]*<goal>Tua-bin/)
  expect(verdictsOf(report)).toEqual([['Tua-bin tốn 4,2 triệu.', 'supported']])
  expect(report.citations).toMatchObject([{ quote: 'Our ledger says the tidal turbine cost 4.2 million.' }])
})

test('a paper that is known only by its abstract is cited as that', async () => {
  const paper = {
    url: 'https://doi.org/10.5555/tide',
    title: 'Tidal economics',
    snippet: '',
    engine: 'openalex',
    fullTextUrl: null,
  }
  const details = {
    authors: [],
    published: '2030',
    doi: '10.5555/tide',
    abstract: 'We find that the tidal turbine cost less than forecast.',
  }
  const search = vi.fn(async () => ({ results: [{ ...paper, ...details }], failures: [] }))
  const session = vi
    .spyOn(WebAccess.prototype, 'session')
    .mockReturnValue({ search, fetch: vi.fn(), lookUpDoi: async () => ({ state: 'unknown' }) })
  onTestFinished(() => session.mockRestore())
  const { footnote } = await setUpTeam()
  const { report, runId } = await footnote.research(QUESTION, {
    reach: { documents: false, web: false, scholarly: true },
  })

  expect(search).toHaveBeenCalledWith(QUESTION, 'scholarly', expect.anything())
  expect(report.citations).toMatchObject([
    { source: paper.url, title: paper.title, doi: details.doi, quote: details.abstract, isSnippet: true },
  ])
  expect((await footnote.workspace.call('exportReport', { runId, format: 'md' })).content).toContain('abstract only')
})

test.each([9, 5])('a message sent during the critique gets a draft, which is the report (score %i)', async (score) => {
  const team = await setUpTeam()
  const { runId } = await team.footnote.start(QUESTION, { reach: WEB, skipClarifying: true })
  team.model.script = async ({ role }) => {
    if (role !== 'critic') return undefined
    if (team.model.count('critic') === 1) await team.footnote.workspace.call('steer', { runId, text: 'Seals too' })
    return critique(score)
  }
  expect((await team.footnote.finish(runId)).report).toMatchObject({ draftNumber: 2, notes: [] })
  expect(team.model.requests.findLast(({ role }) => role === 'writer')?.text).toMatch(/<critique>- Seals too/)
})

test('a message that no draft could be written for is owned up to', async () => {
  const team = await setUpTeam()
  const { runId } = await team.footnote.start(QUESTION, { reach: WEB, skipClarifying: true })
  team.model.script = async ({ role }) => {
    if (role === 'critic') await team.footnote.workspace.call('steer', { runId, text: 'Seals too' })
    return role === 'writer' && team.model.count('writer') > 1 ? { text: 'I would rather not.' } : undefined
  }
  expect((await team.footnote.finish(runId)).report.notes).toEqual([expect.stringContaining('“Seals too”')])
})

test('the user’s documents are searched even if the plan leaves no room for them', async () => {
  const { footnote, folder } = await setUpTeam(firstPlan(plan(['web', QUESTION], ['web', 'Who built it?'])))
  const { report } = await footnote.research(QUESTION, { folder, depth: 'quick', reach: { ...BOTH, scholarly: true } })
  expect(report.coverage.find(({ name }) => name === 'ledger.txt')?.state).toBe('cited')
  expect(report.notes).toEqual(['Scholarly indexes were not searched.'])
})

test('a link that the user edits into the brief is a source', async () => {
  const { footnote, web } = await setUpTeam(undefined, { search: () => [] })
  const { runId } = await footnote.start(QUESTION, { reach: WEB })
  const brief = { goal: QUESTION, questions: [`Use ${web.urlOf('/review')}`] }
  await footnote.reply(runId, { kind: 'approve', brief, shareDocuments: false })
  expect((await footnote.finish(runId)).report.coverage).toMatchObject([
    { source: web.urlOf('/review'), state: 'cited' },
  ])
})

test('a result that never names the subject costs no tokens', async () => {
  const pages = {
    '/ours': page('Harbour Gazette', 'The Skerrow turbine cost plenty.'),
    '/other': page('Elsewhere', 'Another turbine cost little.'),
  }
  const { footnote, model } = await setUpTeam(undefined, { pages, search: () => Object.keys(pages) })
  await footnote.research('What did the Skerrow turbine cost?', { reach: WEB })
  const opening = model.requests.find(({ role }) => role === 'web')?.text
  expect([opening?.includes('cost plenty'), opening?.includes('cost little')]).toEqual([true, false])
})

test('turning Local only on keeps a run that is under way off the web', async () => {
  const team = await setUpTeam()
  team.model.script = async ({ role }) =>
    role === 'supervisor' ? team.footnote.configure({ localOnly: true }) : undefined
  const { report } = await team.footnote.research(QUESTION, { folder: team.folder, reach: BOTH })
  expect([team.web.requests, report.notes]).toEqual([[], ['The web could not be searched. Local only is on.']])
})

test('a plan to visit a large folder for a question of the model’s own still searches for the user’s', async () => {
  const model = await startModel(firstPlan(plan(['each-document', 'Which herons nest here?'])))
  const notes = Object.fromEntries(Array.from({ length: 41 }, (_, number) => [`${number}.txt`, `Note ${number}.`]))
  const folder = makeFolder({ ...notes, 'ledger.txt': 'The tidal turbine cost 4.2 million.' })
  const { report } = await openFootnote({ env: model.env }).research(QUESTION, { folder, depth: 'quick' })

  expect(report.citations.map(({ name }) => name)).toEqual(['ledger.txt'])
  expect(model.requests.filter(({ role }) => role === 'analyst').length).toBeLessThan(6)
})
