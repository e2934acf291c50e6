import { expect, test } from 'vitest'
import { sentencesIn } from '@testing/cooperative-model'
import { ASK, WEB } from '@testing/driver'
import { page } from '@testing/small-world'
import { setUpTeam } from '@testing/team'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

const clauses = (from, count) =>
  Array.from({ length: count }, (_, index) => `Clause ${from + index} binds the tenant to keep the quay in good order.`)
const CONTRACT = [
  '# Lease',
  '## Rent',
  'The rent is due on 1 March of each year. It is paid to the harbour board.',
  'Table 1: Rent by year (in pounds)\n\n| Year | Rent |\n|---|---|\n| 2030 | 900 |\n| 2031 | 950 |',
  '## Upkeep',
  ...clauses(1, 600),
  '## Notice',
  'Notice is due on 30 September at the latest. It must be given in writing.',
].join('\n\n')

/** Makes each list of calls in a turn of its own, and returns what the model was told. */
async function use(turns, files = { 'lease.md': CONTRACT, 'old/tide.txt': 'High water is at noon.' }) {
  const model = await startModel(({ role, turn }) =>
    role === 'ask' && turns[turn] ? { tools: turns[turn].map(([name, args]) => ({ name, args })) } : undefined,
  )
  const run = await openFootnote({ env: model.env }).research('What is the rent?', {
    task: ASK,
    folder: makeFolder(files),
  })
  const { messages } = model.requests.findLast(({ role }) => role === 'ask').body
  const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
  return { run, results, steps: run.timeline.map(({ step }) => step?.label) }
}

test('a model lists, outlines, reads, finds and searches, and is told how to get what was cut', async () => {
  const { results, steps } = await use([
    [
      ['list_documents', { filter: null }],
      ['outline', { document: 'lease' }],
      ['read', { document: 'lease.md', section: 'rent' }],
      ['find', { text: 'is due on' }],
      ['find', { text: 'the tenant', documents: ['Lease'] }],
      ['search', { queries: ['water', 'rent'], documents: ['tide.txt'] }],
      ['read', { document: 'lease.md', section: 'Fire' }],
    ],
    [['read', { document: 'lease.md', section: 'Upkeep' }]],
  ])
  const [list, outline, rent, due, tenant, search, fire, upkeep] = results
  expect(list).toMatch(/file="lease.md"[^]*file="old\/tide.txt"[^]*2 of 2 documents\.$/)
  expect(outline).toMatch(/Rent\n[^]*Upkeep\n#+ Notice/)
  expect(rent).toMatch(
    /1 March[^]*columns="Year \| Rent"[^]*\[E\d+\] 2030 \| 900\n\[E\d+\] 2031 \| 950[^]*That is all of it/,
  )
  expect(rent).not.toContain('Clause')
  expect(due).toMatch(/^It stands in 2 places\.\n[^]*1 March[^]*30 September/)
  expect(due).not.toContain('in writing')
  expect(/\[E\d+\] The rent is due/.exec(due)[0]).toBe(/\[E\d+\] The rent is due/.exec(rent)[0])
  expect(tenant).toMatch(/^It stands in 600 places\. 40 are shown.*"from": 41/)
  expect([search.includes('noon'), search.includes('lease')]).toEqual([true, false])
  expect(fire).toMatch(/no section or table called “Fire”/)
  expect(steps).toEqual(expect.arrayContaining(['Opened Lease, Rent', 'Looked through Lease for “the tenant”']))

  const from = Number(/"from": (\d+)/.exec(upkeep)[1])
  const numbers = (text) => [...text.matchAll(/Clause (\d+)/g)].map(([, number]) => Number(number))
  const more = await use([[['read', { document: 'lease.md', section: 'Upkeep', from }]]])
  expect(numbers(more.results[0])[0]).toBe(numbers(upkeep).at(-1) + 1)
})

test('a web result that was not read is opened by its number, and is then searched like any document', async () => {
  const pages = Object.fromEntries(
    [1, 2, 3, 4, 5].map((n) => [`/${n}`, page(`Paper ${n}`, `The turbine cost ${n} million.`)]),
  )
  const calls = [
    { name: 'read', args: { document: 'result 5' } },
    { name: 'find', args: { text: '5 million' } },
  ]
  const { footnote, model } = await setUpTeam(
    ({ role, turn }) => (role === 'web' && calls[turn] ? { tools: [calls[turn]] } : undefined),
    { pages, search: () => Object.keys(pages) },
  )
  await footnote.research('What did the turbine cost?', { reach: WEB })
  expect(model.requests.findLast(({ role }) => role === 'web').text).toMatch(
    /result 5: .*not read[^]*<s\d+>The turbine cost 5 million[^]*It stands in 1 place/,
  )
})

const pickDeadlines = (request) => {
  const due = sentencesIn(request).filter(({ text }) => text.includes('is due'))
  const findings = due.map(({ number }) => ({ sentences: [number], note: 'A deadline' }))
  return request.role === 'conclude' ? { json: { findings } } : undefined
}

test.each([
  ['Ask', 128_000, ASK, 0],
  ['Ask', 8_000, ASK, 2],
  ['Research', 128_000, undefined, 1],
  ['Research', 8_000, undefined, 2],
])('%s reads all of a contract for its deadlines, in a context of %i', async (_, contextTokens, task, fewestCalls) => {
  const model = await startModel(pickDeadlines)
  const footnote = openFootnote({ env: model.env })
  await footnote.configure({ contextTokens })
  const folder = makeFolder({ 'lease.md': CONTRACT })
  const { report, status } = await footnote.research('List every deadline in this contract', { task, folder })

  expect(new Set(model.requests.flatMap(({ text }) => text.match(/Clause \d+/g) ?? [])).size).toBe(600)
  expect(Math.min(model.count('conclude'), 2)).toBe(fewestCalls)
  expect(model.requests.find(({ role }) => role === (task ? 'ask' : 'writer')).text).toMatch(/1 March[^]*30 September/)
  expect([status, report.coverage]).toMatchObject(['completed', [{ isReadWhole: true }]])
})

test('what the budget leaves unread is owned up to', async () => {
  const model = await startModel(pickDeadlines)
  const folder = makeFolder({ 'lease.md': [CONTRACT, ...clauses(601, 2_000)].join('\n\n') })
  const { report, status } = await openFootnote({ env: model.env }).research('List every deadline', {
    task: ASK,
    folder,
    depth: 'quick',
  })
  expect([status, report.coverage]).toMatchObject(['partial', [{ isReadWhole: false }]])
  expect(report.notes).toEqual([expect.stringContaining('did not read part of lease.md')])
})

test('of two versions, the model is shown every sentence that differs and no other', async () => {
  const model = await startModel()
  const changed = CONTRACT.replace('30 September', '31 August').replace('2031 | 950', '2031 | 9.50')
  const folder = makeFolder({ 'v1.md': CONTRACT, 'v2.md': changed })
  await openFootnote({ env: model.env }).research('What changed between these two versions?', { task: ASK, folder })
  expect(model.requests[0].text.match(/(?<=^\[E\d+\] ).*/gm)).toEqual([
    '2031 | 950',
    'Notice is due on 30 September at the latest.',
    '2031 | 9.50',
    'Notice is due on 31 August at the latest.',
  ])
})

test.each([ASK, undefined])('with no model, a summary follows the outline (%j)', async (task) => {
  const { report } = await openFootnote().research('Summarise this contract', {
    task,
    folder: makeFolder({ 'lease.md': CONTRACT }),
  })
  expect(report.blocks.flatMap(({ type, text }) => (type === 'heading' ? text : []))).toEqual([
    'Rent',
    'Upkeep',
    'Notice',
  ])
  expect(report.citations.at(-1).quote).toBe(
    'Notice is due on 30 September at the latest. It must be given in writing.',
  )
})
