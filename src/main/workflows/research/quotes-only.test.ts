import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sentencesOf, textOf } from '@shared/report/reading'
import { openPromptOf } from '@shared/runs/view'
import { makePdf } from '@testing/pdf'
import { makeFolder, openFootnote } from '@testing/workspace'

const FILES = {
  'floods.pdf': await makePdf([
    'This survey covers the river towns. The capital budget is given in another volume.',
    'The flood at Aldermoor resulted in 14 injuries. Repairs took a year. The flood at Brackwater resulted in 3 injuries.',
  ]),
  'fares.csv': 'route,fare\nNorth Quay,4.20\nSouth Quay,3.10\n',
  'paper.md':
    '# Silt\n\nSilt settles slowly.\n\n## References\n\n1. Dredging schedules for estuary harbours. Journal of Ports, 2019.\n',
  'café.txt': 'Le café du port ouvre à sept heures. 渡轮每天运行十二次。',
}

async function quotesFor(question: string) {
  const { report, metrics, status } = await openFootnote().research(question, { folder: makeFolder(FILES) })
  expect([status, report.writtenBy, metrics.modelCalls, metrics.costUsd]).toEqual(['completed', null, 0, 0])
  return { report, quotes: report.citations.map(({ name, page, quote }) => [name, page, quote]) }
}

test.each([
  [
    'How many injuries resulted from the flood at Aldermoor?',
    'floods.pdf',
    2,
    'The flood at Aldermoor resulted in 14 injuries.',
  ],
  ['"flood" AND (Aldermoor* OR -injuries): ^"', 'floods.pdf', 2, 'The flood at Aldermoor resulted in 14 injuries.'],
  ['What is the fare from South Quay?', 'fares.csv', null, 'South Quay | 3.10'],
  ['cafe du port', 'café.txt', null, 'Le café du port ouvre à sept heures.'],
  ['渡轮每天运行多少次？', 'café.txt', null, '渡轮每天运行十二次。'],
])('%j quotes its answer and nothing else', async (question, ...citation) => {
  expect((await quotesFor(question)).quotes).toEqual([citation])
})

test.each([
  'What is the capital of Mongolia?',
  'what is the population of aldermoor',
  'How many injuries resulted from the flood at Venice?',
  'What are the dredging schedules for estuary harbours?',
  '" * ( NOT',
])('%j finds nothing, and says so', async (question) => {
  const { report } = await quotesFor(question)
  expect(report.citations).toEqual([])
  expect(sentencesOf(report.blocks).map(textOf)[0]).toBe(
    'Nothing relevant was found in the 4 files searched, so nothing is cited.',
  )
})

test.each(['Summarise these documents', 'Give me a summary of all the documents in plain English'])(
  '%j quotes every file',
  async (question) => {
    const { report } = await quotesFor(question)
    expect(report.coverage.map(({ state }) => state)).toEqual(['cited', 'cited', 'cited', 'cited'])
  },
)

test('each half of a double question gets its own answer, or is said to have none', async () => {
  const { report } = await quotesFor('How does silt settle, and who owns the lighthouse?')
  expect(
    report.blocks.map((block) => (block.type === 'heading' ? block.text : sentencesOf([block]).map(textOf)[0])),
  ).toEqual([
    'How does silt settle?',
    'Silt settles slowly.',
    'Who owns the lighthouse?',
    'No passage in the sources matches this.',
  ])
})

test('a vague question is asked about once, and feedback becomes something to look for', async () => {
  const footnote = openFootnote()
  const { runId } = await footnote.start('Tell me more', { folder: makeFolder(FILES) })
  expect(openPromptOf(await footnote.watch(runId))?.kind).toBe('clarify')
  await footnote.reply(runId, { kind: 'answer', text: 'the flood at Brackwater' })
  await footnote.reply(runId, { kind: 'feedback', text: 'How does silt settle?' })
  await footnote.reply(runId, { kind: 'feedback', text: 'Who owns the lighthouse?' })

  const { report } = await footnote.finish(runId)
  expect(
    report.blocks.map((block) => (block.type === 'heading' ? block.text : sentencesOf([block]).map(textOf)[0])),
  ).toEqual([
    'The flood at Brackwater resulted in 3 injuries.',
    'How does silt settle?',
    'Silt settles slowly.',
    'Who owns the lighthouse?',
    'No passage in the sources matches this.',
  ])
})

test('a missing or corrupt file is named, and the others are still used', async () => {
  const folder = makeFolder({ 'good.txt': 'Silt settles slowly.', 'bad.pdf': '%PDF-1.4 no more' })
  const files = ['good.txt', 'bad.pdf', 'gone.txt'].map((name) => join(folder, name))
  const { report } = await openFootnote().research('How does silt settle?', { files })
  expect(report.coverage).toMatchObject([
    { name: 'bad.pdf', state: 'unreadable' },
    { name: 'gone.txt', state: 'unreadable', reason: expect.stringContaining('does not exist') },
    { name: 'good.txt', state: 'cited' },
  ])
  expect(report.notes).toEqual(['2 files could not be read, so the answer may be incomplete.'])
})
