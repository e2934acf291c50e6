import { expect, test } from 'vitest'
import { tagged } from '@testing/cooperative-model'
import { ASK, BOTH, type Driver } from '@testing/driver'
import { NEVER, type ModelRequest, type Script } from '@testing/scripted-model'
import { QUESTION } from '@testing/small-world'
import { setUpTeam, verdictsOf } from '@testing/team'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

const FARES = { 'fares.txt': 'The ferry fare is 4 pounds. The night crossing carries 120 passengers.' }
const calculate = (expression: unknown) => ({ tools: [{ name: 'calculate', args: { expression } }] })
const lastResult = ({ body }: ModelRequest) => body.messages.at(-1)?.content ?? ''

async function asking(script?: Script) {
  const model = await startModel((request) => (request.role === 'ask' ? script?.(request) : undefined))
  return { model, footnote: openFootnote({ env: model.env }) }
}

const ask = (footnote: Driver, question: string, options: Parameters<Driver['research']>[1] = {}) =>
  footnote.research(question, { task: ASK, ...options })

test('a chained calculation: each result feeds the next, and code recomputes the answer', async () => {
  const { footnote } = await asking((request) =>
    [
      () => calculate('4 * 120'),
      () => calculate(`${lastResult(request)} * 15%`),
      () => ({
        text: `The fare is 4 pounds [E1]. It carries 120 passengers [E2]. The levy comes to ${lastResult(request)} pounds. That makes 99 in all.`,
      }),
    ][request.turn]?.(),
  )
  const { report, turn, status } = await ask(footnote, 'What is a 15% levy on a full night crossing’s fares?', {
    folder: makeFolder(FARES),
  })

  expect(verdictsOf(report)).toEqual([
    ['The fare is 4 pounds.', 'supported'],
    ['It carries 120 passengers.', 'supported'],
    ['The levy comes to 72 pounds.', 'supported'],
    ['That makes 99 in all.', 'uncited'],
  ])
  expect(report.citations.map(({ quote }) => quote)).toEqual([
    'The ferry fare is 4 pounds.',
    'The night crossing carries 120 passengers.',
  ])
  expect(status).toBe('completed')
  expect(turn).toMatchObject({
    nodes: ['recall', 'agent', 'deliver'],
    toolCalls: [{ ok: true }, { ok: true }],
    retries: 0,
    exit: 'answered',
  })
})

test('a failed call is kept, and the turn goes on', async () => {
  const tools = [
    { name: 'calculate', args: '{"expression": 7}' },
    { name: 'calculate', args: { expression: 'process.exit(1)' } },
    { name: 'calculate', args: { expression: '1 / (1 / 0)' } },
    { name: 'shell', args: {} },
  ]
  const { footnote, model } = await asking(({ turn }) =>
    turn === 0 ? { tools } : { text: 'That cannot be worked out [A].' },
  )
  const { turn, timeline, status } = await ask(footnote, 'What is one divided by zero?')

  expect(status).toBe('completed')
  expect(turn!.errors).toEqual([
    {
      tool: 'calculate',
      kind: 'invalid-input',
      input: '{"expression": 7}',
      message: expect.stringMatching(/does not accept/),
    },
    expect.objectContaining({ kind: 'invalid-input', message: expect.stringMatching(/not arithmetic/) }),
    expect.objectContaining({ kind: 'invalid-input', message: expect.stringMatching(/divides by zero/) }),
    expect.objectContaining({ tool: 'shell', kind: 'unknown-tool' }),
  ])
  expect(timeline.filter((entry) => entry.type === 'step' && entry.step.state === 'running')).toEqual([])
  expect(model.requests.findLast(({ role }) => role === 'ask')!.text).toMatch(/expression: .*expected string/)
})

test.each([3, 9])('a model that calls %i tools at a time for ever is stopped at twenty, and says so', async (count) => {
  const { footnote, model } = await asking(({ turn }) => ({
    tools: Array(count).fill(calculate(`1 + ${turn}`).tools[0]),
  }))
  const { turn, report, status } = await ask(footnote, 'What is the ferry fare?', { folder: makeFolder(FARES) })

  expect(turn).toMatchObject({ exit: 'tool-limit', toolCalls: { length: 20 } })
  expect(status).toBe('partial')
  expect(report.notes).toEqual([expect.stringMatching(/stopped after 20 tool calls/)])
  expect(report.citations).toHaveLength(1)
  expect(model.requests.findLast(({ role }) => role === 'ask')!.text).toMatch(/no more calls\. Reply now[^\n]*$/)
  expect(model.requests.find(({ role }) => role === 'wrapUp')!.body.tools).toBeUndefined()
})

test('remembers across turns and a restart, repeats no call, and summarises old turns', async () => {
  let isHanging = true
  const hung = Promise.withResolvers<void>()
  const { footnote: first, model } = await asking((request) => {
    if (tagged('question', request)[0] !== 'And for 30 people?') return undefined
    if (request.turn === 0) return calculate('4 * 30')
    if (!isHanging) return { text: `That is ${lastResult(request)} pounds.` }
    hung.resolve()
    return NEVER
  })
  const folder = makeFolder(FARES)
  const { threadId } = await ask(first, 'What is the ferry fare?', { folder })
  const { runId } = await first.start('And for 30 people?', { task: ASK, threadId, folder })
  await hung.promise
  await first.workspace.close()

  isHanging = false
  const asked = model.requests.length
  const second = openFootnote({ env: model.env, home: first.host.home })
  await second.resume(runId)
  expect(verdictsOf((await second.finish(runId)).report)).toEqual([['That is 120 pounds.', 'analysis']])
  expect(model.requests.slice(asked).filter(({ role }) => role === 'ask')).toMatchObject([{ turn: 1 }])
  expect(tagged('you-answered', model.requests[asked]!)).toEqual(['One source says: The ferry fare is 4 pounds.'])

  for (let number = 3; number <= 9; number++) await ask(second, `Question ${number} on the fare?`, { threadId, folder })
  const last = model.requests.findLast(({ role }) => role === 'ask')!
  expect(tagged('summary-of-earlier-turns', last)[0]).toContain('And for 30 people?')
  expect(tagged('user-asked', last)).toEqual([5, 6, 7, 8].map((number) => `Question ${number} on the fare?`))
  expect(model.requests.filter(({ role }) => role === 'memory')).toHaveLength(1)
})

test('a follow-up uses the pages that the thread holds, and no word of a document reaches a search engine', async () => {
  const { footnote, folder, web, model } = await setUpTeam(({ role, turn }) =>
    role === 'ask' && turn === 0
      ? { tools: [{ name: 'search_web', args: { query: 'tidal turbine ledger secret' } }] }
      : undefined,
  )
  const { threadId } = await footnote.research(QUESTION, { folder, reach: BOTH })
  const before = web.requests.length
  const { report } = await ask(footnote, 'What did the tidal turbine cost, again?', { threadId, folder, reach: BOTH })

  expect(model.requests.find(({ role }) => role === 'ask')!.text).toContain('Harbour Gazette')
  const sent = web.requests
    .slice(before)
    .map(({ url }) => decodeURIComponent(url.replaceAll('+', ' ')))
    .join(' ')
  expect(sent).toContain('tidal turbine')
  expect(sent).not.toMatch(/ledger|secret/)
  expect(report.citations).toHaveLength(1)
})

test('with no model, arithmetic is worked out and a question gets quotes', async () => {
  const footnote = openFootnote()
  const sum = await ask(footnote, 'What is (1,200 - 200) * 15%?')
  expect(verdictsOf(sum.report)).toEqual([['(1,200 - 200) * 15% = 150', 'analysis']])

  const { report, turn } = await ask(footnote, 'What is the ferry fare?', {
    threadId: sum.threadId,
    folder: makeFolder(FARES),
  })
  expect(verdictsOf(report)).toEqual([['The ferry fare is 4 pounds.', 'quoted']])
  expect(turn).toMatchObject({ exit: 'no-model', nodes: ['recall', 'deliver'] })
})

test('a report is revised from the evidence held, and researched further from it', async () => {
  const { footnote, folder, web, model } = await setUpTeam()
  const original = await footnote.research(QUESTION, { folder, reach: BOTH })
  const scope = { threadId: original.threadId, folder, reach: BOTH }
  const [asked, fetched] = [model.requests.length, web.requests.length]

  const revised = await footnote.research('Lead with the lower figure.', {
    ...scope,
    task: { kind: 'research', builds: 'revise' },
  })
  expect(model.requests[asked]).toMatchObject({
    role: 'writer',
    text: expect.stringMatching(/earlier-draft[^]*Lead with the lower/),
  })
  expect(web.requests).toHaveLength(fetched)
  expect(revised.status).toBe('completed')
  expect(revised.report.citations.map(({ quote }) => quote).toSorted()).toEqual(
    original.report.citations.map(({ quote }) => quote).toSorted(),
  )

  const again = model.requests.length
  const further = await footnote.research('Who paid for it?', {
    ...scope,
    task: { kind: 'research', builds: 'further' },
  })
  expect(model.requests.slice(again).find(({ role }) => role === 'supervisor')!.text).toContain(
    '<researched route="web"',
  )
  expect(further.report.citations.map(({ source }) => source)).toContain(web.urlOf('/gazette'))
  expect(web.requests.filter(({ url }) => url.endsWith('/gazette'))).toHaveLength(1)
})
