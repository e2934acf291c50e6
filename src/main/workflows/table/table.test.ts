import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { resultOf } from '@shared/runs/result'
import { openPromptOf } from '@shared/runs/view'
import { parseColumn } from '@shared/table/columns'
import { workFor } from '@shared/table/estimate'
import { basisOfTable } from '@shared/table/report'
import { isDoubtful, remarkOn, tableOf, textOfCell } from '@shared/table/view'
import { cellsFor, sentencesIn, tagged } from '@testing/cooperative-model'
import { ASK } from '@testing/driver'
import type { Script } from '@testing/scripted-model'
import { studies, STUDY_COLUMNS, studyOf, tableTask } from '@testing/studies'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

async function setUp(files, script?: Script | null) {
  const model = await startModel(script ?? undefined)
  const footnote = openFootnote({ env: script === null ? {} : model.env })
  const folder = makeFolder(files)
  /** Agrees to the columns if it is asked. */
  async function tabulate(typed: string[], options = {}, edited?: object[]) {
    const ids = await footnote.start('Naps', { task: tableTask(typed), folder, ...options })
    const prompt = openPromptOf(await footnote.watch(ids.runId))
    const callsBefore = model.requests.length
    if (prompt) await footnote.reply(ids.runId, edited && { kind: 'fill', columns: edited })
    const view = await footnote.watch(ids.runId)
    const table = tableOf(view.table)!
    const texts = table.rows.map(({ cells }) => cells.map(textOfCell))
    return { ...ids, view, prompt, callsBefore, table, texts }
  }
  return { model, footnote, folder, tabulate, call: footnote.workspace.call }
}

test('every document gets a row, and a later run fills only what is new, keeping the corrections', async () => {
  const { model, footnote, folder, tabulate, call } = await setUp({
    ...studies(3),
    'torn.pdf': '%PDF-1.4 torn',
    '.hidden': 'x',
  })
  const first = await tabulate(STUDY_COLUMNS.slice(0, 3))
  const { threadId, runId } = first
  expect(first.callsBefore).toBe(0)
  expect(first.texts).toEqual([
    ['117 adults', 'trial', 'Yes'],
    ['214 adults', 'cohort', 'No'],
    ['311 adults', 'trial', 'Not reported'],
    ['Unreadable', 'Unreadable', 'Unreadable'],
  ])
  expect([first.view.status, model.count('cells'), model.count('judge')]).toEqual(['completed', 3, 1])
  const [least, most] = workFor(first.prompt.columns, first.prompt.workload).estimate.tokens
  const used = first.view.metrics.inputTokens + first.view.metrics.outputTokens
  expect(used).toBeGreaterThan(least)
  expect(used).toBeLessThan(most)

  const result = resultOf(threadId, first.view, '')
  expect(result.rows[0].cells[0]).toMatchObject({
    column: 'Sample size',
    number: 117,
    verdict: 'supported',
    citations: [{ source: join(folder, 'study-001.md'), quote: 'Sample size: 117 adults.' }],
  })
  expect(result.rows[3].cells[0]).toMatchObject({ state: 'unreadable', value: null, reason: expect.any(String) })
  expect(result.coverage.map(({ state }) => state)).toEqual(['cited', 'cited', 'cited', 'unreadable', 'skipped'])

  const cell = { runId, source: join(folder, 'study-001.md'), question: 'Sample size' }
  await expect(call('correctCell', { ...cell, value: 'many' })).rejects.toThrow('takes a number')
  await expect(call('correctCell', { ...cell, question: 'Age', value: '1' })).rejects.toThrow('no such cell')
  await call('correctCell', { ...cell, value: '1.2 thousand' })
  expect(await call('searchThreads', { query: 'thousand' })).toMatchObject([{ threadId }])

  renameSync(cell.source, join(folder, 'renamed.md'))
  writeFileSync(join(folder, 'study-002.md'), studyOf(5))
  writeFileSync(join(folder, 'study-004.md'), studyOf(4))
  model.requests.length = 0
  const second = await tabulate(['Main effect'], { threadId })
  expect(workFor(second.prompt.columns, second.prompt.workload).cells).toBe(10)
  const asked = model.requests.filter(({ role }) => role === 'cells').map((request) => cellsFor(request).length)
  expect(asked.toSorted((a, b) => a - b)).toEqual([1, 1, 4, 4])
  expect(second.texts.map(([size]) => size)).toEqual([
    '1.2 thousand',
    '505 adults',
    '311 adults',
    '408 adults',
    'Unreadable',
  ])
  await expect(call('restoreCell', cell)).rejects.toThrow('A later run has taken this table over')
  const exported = async (format) => (await call('exportReport', { runId: second.runId, format })).content
  expect(await exported('csv')).toContain(
    '1200,"1.2 thousand","corrected by you",,,"Before your correction: 117 adults"',
  )
  expect(await exported('md')).toContain('1,200 (corrected by you)')

  const report = await footnote.research('Sum it up', { threadId, folder, task: { kind: 'research', builds: 'table' } })
  const writer = model.requests.find(({ role }) => role === 'writer')
  expect(tagged('goal', writer)[0]).toContain('renamed.md, Sample size: 1.2 thousand')
  expect(tagged('goal', writer)[0]).toContain('Design: trial in 3 documents, cohort in 1 document')
  expect(tagged('quote', writer)).toContain('Sample size: 505 adults.')
  expect(tagged('quote', writer)).not.toContain('Sample size: 117 adults.')
  expect([report.status, model.count('analyst')]).toEqual(['completed', 0])

  await footnote.research('Which study is the largest?', { threadId, folder, task: ASK })
  const told = model.requests.find(({ role }) => role === 'ask').text
  expect(told).toMatch(/Design: trial in 3 documents[^]*renamed\.md \| 1\.2 thousand \| trial \| Yes/)

  await call('restoreCell', { ...cell, runId: second.runId, source: join(folder, 'renamed.md') })
  expect(await exported('csv')).toContain('117,"117 adults","supported"')
  expect((await call('inspectRun', { runId })).reasons.at(-1)).toContain('4 documents × 3 columns')
  expect(await call('forgetFile', { path: join(folder, 'study-003.md') })).toMatchObject({ keptBy: [{ threadId }] })
  await call('deleteThread', { threadId })
  expect(await call('listThreads', undefined)).toEqual([])
})

test('a failed document, a bad answer and the cap leave cells unfilled, which a later run fills', async () => {
  const { model, tabulate } = await setUp(studies(20), ({ role, text }) => {
    if (role !== 'cells') return text.includes('study-005') ? { json: { verdicts: [] } } : undefined
    if (text.includes('study-001')) return { text: 'I would rather not.' }
    const odd = { 'study-002': [2, 999], 'study-003': [2, 'plenty'], 'study-004': [77, '408'] }
    const [sentence, value] = Object.entries(odd).find(([name]) => text.includes(name))?.[1] ?? []
    return value === undefined ? undefined : { json: { cells: [{ column: 1, sentences: [sentence], value }] } }
  })
  const capped = await tabulate(['Sample size [number]'], { cap: { costUsd: null, tokens: 8_000 } })
  const cells = capped.table.rows.map(({ cells: [cell] }) => cell)
  expect(cells.slice(0, 5)).toMatchObject([
    { state: 'unfilled', reason: expect.stringContaining('The model failed') },
    { state: 'answered', value: '999', verdict: 'unchecked', reason: expect.stringContaining('“999”') },
    { state: 'unfilled', reason: expect.stringContaining('“plenty”') },
    { state: 'answered', verdict: 'uncited', quotes: [] },
    { state: 'answered', number: 505, verdict: 'unchecked' },
  ])
  expect(cells.at(-1)).toMatchObject({ state: 'unfilled', reason: 'The run reached its cap.' })
  expect(capped.view.status).toBe('partial')
  expect(model.billed.inputTokens + model.billed.outputTokens).toBeLessThan(8_000)

  model.script = () => undefined
  model.requests.length = 0
  const rest = await tabulate([], { threadId: capped.threadId })
  expect([rest.view.status, rest.table.rows[4].cells[0].verdict]).toEqual(['completed', 'supported'])
  expect(model.count('cells')).toBe(cells.filter(({ state }) => state === 'unfilled').length)
})

test('a long document is shown by its likeliest passages, and “not reported” says so', async () => {
  const filler = Array.from(
    { length: 700 },
    (_, index) => `Night ${index} passed in the ward much as the one before it had.`,
  )
  const long = [...filler, 'Sample size: 212 adults.', ...filler.slice(0, 20).map((line) => `Later. ${line}`)].join(
    '\n\n',
  )
  const { model, tabulate } = await setUp({ 'long.txt': long })
  const { table } = await tabulate(['Sample size [number]', 'Funder'])
  expect(table.rows[0].cells).toMatchObject([
    { number: 212 },
    { state: 'not-reported', reason: expect.stringMatching(/likeliest \d+ of its \d+ passages/) },
  ])
  expect(model.count('cells')).toBe(1)
})

test('with no model nothing waits, and a cell holds a relevant passage or nothing', async () => {
  const { tabulate, footnote, folder } = await setUp(
    {
      'naps.txt': 'Naps are common. We studied n = 212 participants over a year. The dropout rate was 4%.',
      'paint.txt':
        'Order a sample of the paint. Any size of tin will do. The rate of drying varies.\n\nAuthority: the Paint Act.',
    },
    null,
  )
  const { texts, prompt, table, runId } = await tabulate(['Sample size', 'What was the dropout rate?', 'Authors'])
  expect(prompt).toBeNull()
  expect(texts).toEqual([
    ['We studied n = 212 participants over a year.', 'The dropout rate was 4%.', 'No passage found'],
    Array(3).fill('No passage found'),
  ])
  expect(table.rows[0].cells[0]).toMatchObject({ state: 'passage', verdict: 'quoted' })
  expect(await footnote.workspace.call('forgetFile', { path: join(folder, 'paint.txt') })).toMatchObject({ keptBy: [] })
  const [kept, forgotten] = tableOf(footnote.workspace.viewOf(runId).table).rows
  expect([kept, forgotten.document, forgotten.cells[0].state]).toEqual([table.rows[0], null, 'skipped'])
  await expect(footnote.start('Naps', { task: tableTask([]), folder })).rejects.toThrow('no table yet')
  await expect(footnote.start('Naps', { task: tableTask(['Age']) })).rejects.toThrow('Choose a folder')
})

test('feedback changes the proposal, and a model that was set meanwhile is not paid unasked', async () => {
  const home = makeFolder()
  const before = openFootnote({ home })
  const task = { ...tableTask([], true), proposes: true }
  const { runId } = await before.start('For each: Design, Age', { task, folder: makeFolder(studies(1)) })
  const columnsAsked = async (footnote) =>
    openPromptOf(await footnote.watch(runId)).columns.map(({ question }) => question)
  expect(await columnsAsked(before)).toEqual(['Design', 'Age'])

  const proposal = { json: { columns: [{ question: 'Design', type: 'choice', choices: ['one'] }] } }
  const model = await startModel(({ role }) => (role === 'columns' ? proposal : undefined))
  const after = openFootnote({ home, env: model.env })
  await after.reply(runId)
  expect([await columnsAsked(after), model.requests.length]).toEqual([['Design', 'Age'], 0])
  await after.reply(runId, { kind: 'feedback', text: 'Drop the age' })
  await after.reply(runId)
  expect(tagged('feedback', model.requests[0])).toEqual(['Drop the age'])
  const { columns, rows } = tableOf((await after.watch(runId)).table)
  expect([columns, rows[0].cells[0].value]).toEqual([[{ question: 'Design', type: 'text', choices: [] }], 'trial'])
})

test('a correction follows its column when that is reworded, and never goes to an added one', async () => {
  const { folder, tabulate, call } = await setUp(studies(1), null)
  const { threadId, runId } = await tabulate(['Sample size', 'Design', 'Main effect'])
  const source = join(folder, 'study-001.md')
  for (const [question, value] of Object.entries({ 'Sample size': '120', Design: 'survey', 'Main effect': 'none' }))
    await call('correctCell', { runId, source, question, value })
  async function edit(...columns) {
    const edited = columns.map((column) => (typeof column === 'string' ? parseColumn(column) : column))
    const { table } = await tabulate([], { threadId, task: tableTask([], true) }, edited)
    return table.rows[0].cells.map(
      ({ state, value, number, reason }) => state === 'corrected' && [number ?? value, reason],
    )
  }

  expect(
    await edit('How many took part? [number]', 'Design [a|b]', { ...parseColumn('Funder'), isAdded: true }),
  ).toEqual([[120, 'for “Sample size”'], ['survey', 'before the column’s type changed'], false])
  expect(await edit('Design of the study')).toEqual([['survey', 'for “Design”']])
  expect(await edit('Design', { ...parseColumn('Main effect'), isAdded: true })).toEqual([
    ['survey', null],
    ['none', null],
  ])
})

test('a correction says that its file has changed, and overrules nothing until it is saved again', async () => {
  const { folder, tabulate, call } = await setUp(studies(2))
  const { threadId, runId } = await tabulate(['Sample size [number]'])
  const cell = { source: join(folder, 'study-001.md'), question: 'Sample size', value: '120' }
  await call('correctCell', { ...cell, runId })
  await call('correctCell', { ...cell, runId, source: join(folder, 'study-002.md'), value: '220' })
  writeFileSync(cell.source, studyOf(5))
  await tabulate([], { threadId })
  const later = await tabulate([], { threadId })
  expect(later.table.rows.map(({ cells: [one] }) => [one.value, isDoubtful(one), remarkOn(one)])).toEqual([
    ['120', true, 'Corrected before the file changed. Found now: 505 adults'],
    ['220', false, 'Before your correction: 214 adults'],
  ])
  for (const format of ['csv', 'md'])
    expect((await call('exportReport', { runId: later.runId, format })).content).toContain(
      'corrected by you before the file changed',
    )
  const { goal, report } = basisOfTable(later.table)
  expect(goal).not.toContain('120')
  expect(report.citations.map(({ quote }) => quote)).toEqual(['Sample size: 505 adults.'])

  await call('correctCell', { ...cell, runId: later.runId })
  expect(isDoubtful((await tabulate([], { threadId })).table.rows[0].cells[0])).toBe(false)
})

test('a value has the source’s own words, though the prompt could not hold them or they read like no answer', async () => {
  const value = 'a<b in ‹most› of </passage>'
  const { tabulate, model } = await setUp({ 'study.txt': `Main effect: ${value}. Cause: Unknown.` })
  expect((await tabulate(['Main effect', 'Cause'])).texts).toEqual([[value, 'Unknown']])
  expect(model.requests[0].text).not.toContain('a<b')
})

const STATEMENT = `# Results

(in millions, except per share data)

| | 2023 | 2022 |
| --- | --- | --- |
| Sales | $5,120 | $4,800 |
| Net income (loss) | (1,234) | 310 |
| Dividend per share | 1.25 | 1.10 |
| Stores (number) | 640 | 610 |
`

test('a value from a table has its scale and sign, and one that is not found is a doubt', async () => {
  const answers = [
    ['Sales', '$5,120'],
    ['Sales', '4,800 (in millions)'],
    ['Net income', '(1,234)'],
    ['Dividend', '1.25'],
    ['Stores', '640'],
    ['Sales', '77'],
  ]
  const { model, tabulate, call } = await setUp({ 'results.md': STATEMENT }, (request) => {
    const cells = answers.map(([row, value], index) => {
      const sentences = sentencesIn(request).flatMap(({ number, text }) => (text.startsWith(row) ? number : []))
      return { column: index + 1, sentences, value }
    })
    return request.role === 'cells' ? { json: { cells } } : undefined
  })
  const columns = ['Sales', 'Earlier sales', 'Net income', 'Dividend', 'Stores', 'Ships']
  const { table, view, runId, threadId } = await tabulate(columns.map((name) => `${name} [number]`))
  expect(table.rows[0].cells.map((cell) => [cell.value, cell.number, isDoubtful(cell)])).toEqual([
    ['$5,120 million', 5.12e9, false],
    ['4,800 million', 4.8e9, false],
    ['−1,234 million', -1.234e9, false],
    ['1.25', 1.25, false],
    ['640', 640, false],
    ['77', 77, true],
  ])
  expect(resultOf(threadId, view, '').rows[0].cells[5]).toMatchObject({ verdict: 'unchecked', unfound: ['77'] })
  const exported = async (format) => (await call('exportReport', { runId, format })).content
  expect(await exported('csv')).toMatch(/5120000000,"\$5,120 million".*77,"77","figure not confirmed"/)
  expect(await exported('md')).toMatch(/1 unconfirmed[^]*⚠ figure not confirmed/)
  model.requests.length = 0
  await tabulate([], { threadId })
  expect(model.requests).toEqual([])
})

test('with no model, a row is shown with its header and unit', async () => {
  const { tabulate } = await setUp({ 'results.md': STATEMENT }, null)
  expect((await tabulate(['Sales'])).table.rows[0].cells[0]).toMatchObject({
    value: 'Sales | 2023: $5,120 | 2022: $4,800 (in millions, except per share data)',
    quotes: [{ quote: 'Sales | $5,120 | $4,800' }],
  })
})
