import { expect, test } from 'vitest'
import { ASK, type Driver } from '@testing/driver'
import { makePdf } from '@testing/pdf'
import { NEVER, type Script } from '@testing/scripted-model'
import { forkWarm } from '@testing/warm-parsers'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'
import type { Order } from '../documents/process/parser-child'
import type { Host } from '../platform/host'
import type { CataloguedFile } from './catalogue'
import { LARGE_FILE_BYTES, needOf } from './needs'

const filing = (name: string, author: string | null, period: string, more = {}) =>
  ({ name, size: LARGE_FILE_BYTES, title: null, authors: author ? [author] : [], period, ...more }) as CataloguedFile
const FILINGS = [
  filing('1.pdf', 'THE HERON COMPANY', 'fiscal 2018'),
  filing('2.pdf', 'Heron Co.', 'fiscal 2020'),
  filing('3.pdf', null, 'fiscal 2022', { opening: 'HERON, of Alder Road' }),
  filing('4.pdf', 'Target Corporation', 'quarter ended 31 December 2019'),
  filing('OTTER_2020_EARNINGS.pdf', 'Otter plc', 'fiscal 2020'),
]

test.each([
  ['What was Heron’s revenue in FY2018?', ['1.pdf']],
  ['What was Heron’s revenue in 2019?', ['2.pdf']],
  ['What was Heron’s revenue in 2022?', ['3.pdf']],
  ['What does Heron make?', ['1.pdf', '2.pdf', '3.pdf']],
  ['How did Heron grow from 2017 to 2020?', ['1.pdf', '2.pdf']],
  ['Compare Otter and Target in 2020.', ['OTTER_2020_EARNINGS.pdf', '4.pdf']],
  ['What was Heron’s revenue in 2010?', null],
  ['What was the revenue target in 2020?', null],
  ['Who had the highest earnings in 2020?', null],
  ['Which companies buy from Heron?', null],
  ['Is Heron larger than the others?', null],
])('%s', (question, names) => {
  expect(
    needOf([question])
      ?.pick(FILINGS)
      ?.map(({ name }) => name) ?? null,
  ).toEqual(names)
})

test.each([
  ['scan 7.pdf', true],
  ['HERON_2020_10K.pdf', true],
  ['HERON_2019Q3.pdf', true],
  ['HERON_2017_10K.pdf', false],
])('whether the first page of %s is looked at first, for a question on 2020', (name, isLikely) => {
  expect(needOf(['What did Heron earn in FY2020?'])?.isLikely(name)).toBe(isLikely)
})

async function reportOf(company: string, fact: string) {
  const cover = `UNITED STATES SECURITIES AND EXCHANGE COMMISSION\n\nFORM 10-K\n\nFor the fiscal year ended December 31, 2020\n\n${company} Inc.\n\n(Exact name of registrant as specified in its charter)`
  return Buffer.concat([await makePdf([cover, fact]), Buffer.alloc(LARGE_FILE_BYTES, '\n')])
}
const FILES = {
  'a.pdf': await reportOf('Heron', 'The ferry fleet had 12 vessels.'),
  'b.pdf': await reportOf('Otter', 'The ferry fleet had 30 vessels. The dredger was sold to Heron.'),
}

/** The whole of b.pdf is not read until `release` is called. */
function withSlowFile(overrides: Partial<Host> = {}) {
  const { promise, resolve: release } = Promise.withResolvers<void>()
  const fork: Host['fork'] = (helper) => {
    const child = forkWarm(helper)
    const send = child.send.bind(child)
    const isSlow = ({ request }: Order) => 'name' in request && request.name === 'b.pdf' && !('firstPages' in request)
    return Object.assign(child, {
      send: (order: Order) => (isSlow(order) ? promise.then(() => send(order)) : send(order)),
    })
  }
  return { footnote: openFootnote({ ...overrides, fork }), release }
}

const untilWaiting = (footnote: Driver, runId: string) =>
  footnote.watch(runId, ({ timeline }) =>
    timeline.some((entry) => entry.type === 'step' && entry.step.label === 'Waiting for files to be indexed'),
  )
const askingWith = (script: Script) => startModel((request) => (request.role === 'ask' ? script(request) : undefined))

test.each([ASK, undefined])('a run that names a document does not wait for another, and says so', async (task) => {
  const folder = makeFolder(FILES)
  const { footnote } = withSlowFile()
  const { report, status } = await footnote.research('How many vessels did Heron’s ferry fleet have?', { folder, task })
  expect(report.citations.map(({ quote }) => quote)).toEqual(['The ferry fleet had 12 vessels.'])
  expect(report.notes).toEqual([expect.stringMatching(/^Not searched, .* 1 file .*\(b\.pdf\)/)])
  expect(report.coverage.map(({ state }) => state)).toEqual(['cited', 'skipped'])
  expect(status).toBe('completed')

  await footnote.workspace.close()
  const later = await openFootnote({ home: footnote.host.home }).research('Which dredger was sold?', { folder, task })
  expect(later.report.citations.map(({ name }) => name)).toEqual(['b.pdf'])
})

test.each([ASK, undefined])('what the named document lacks is looked for in the others', async (task) => {
  const { footnote, release } = withSlowFile()
  const options = { folder: makeFolder(FILES), task, depth: 'quick', skipClarifying: true } as const
  const { runId } = await footnote.start('Which dredger was sold to Heron?', options)
  await untilWaiting(footnote, runId)
  release()
  const { report } = await footnote.finish(runId)
  expect(report.citations.map(({ name }) => name)).toEqual(['b.pdf'])
  expect(report.notes).toEqual([])
})

test.each([
  ['find', { text: 'ferry fleet' }, /It stands in 2 places/],
  ['search', { queries: ['vessels'] }, /30 vessels/],
  ['read', { document: 'Otter 2020' }, /30 vessels/],
])('%s waits for what it covers, also when resumed in another process', async (name, args, result) => {
  const model = await askingWith(({ turn }) => (turn === 0 ? { tools: [{ name, args }] } : NEVER))
  const { footnote } = withSlowFile({ env: model.env })
  const { runId } = await footnote.start('How large is Heron’s ferry fleet?', { folder: makeFolder(FILES), task: ASK })
  await untilWaiting(footnote, runId)
  await footnote.workspace.close()

  await openFootnote({ home: footnote.host.home, env: model.env }).resume(runId)
  const asked = () => model.requests.filter(({ role }) => role === 'ask')
  await expect.poll(() => asked().map(({ turn }) => turn), { timeout: 20_000 }).toEqual([0, 1])
  expect(asked()[0]!.text).toMatch(/Not searched, as still to be indexed: 1 more/)
  expect(asked()[1]!.body.messages.at(-1)!.content).toMatch(result)
})
