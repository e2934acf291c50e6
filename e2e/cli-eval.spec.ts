import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { parse } from 'csv-parse/sync'
import { critique } from '../testing/cooperative-model'
import { NEVER, type Role, type Script } from '../testing/scripted-model'
import { test } from './support/cli-fixtures'
import type { Cli } from './support/cli'

const CORPUS = [
  { _id: 'fare', title: 'Fares', text: 'The ferry fare is 4 pounds for each adult.' },
  { _id: 'night', title: 'Nights', text: 'The night crossing carries 120 passengers.' },
  { _id: 'tea', title: 'Tea', text: 'The kiosk serves tea until noon.' },
]
const TASKS = [
  { id: '=1+1', question: 'What is the ferry fare?', answers: ['4 pounds'], gold_ids: ['fare', 'tea'] },
  { id: 'night', question: 'How many passengers does the night crossing carry?', answers: ['90'], gold_ids: ['night'] },
  { id: 'tea', question: 'Does the kiosk serve tea until noon?', answers: ['yes'] },
]

function writeSuite(cli: Cli): void {
  for (const [name, lines] of Object.entries({ corpus: CORPUS, questions: TASKS }))
    cli.write(`suite/${name}.jsonl`, lines.map((line) => JSON.stringify(line)).join('\n'))
}

const output = (cli: Cli, name: string) => readFileSync(join(cli.cwd, 'footnote-eval', name), 'utf8')

test('a suite survives a kill, repeats no recorded call, and is scored', async ({ cli, model }) => {
  writeSuite(cli)
  const script: Script = ({ role, text }) => {
    if (role === 'critic') return critique(model.count('critic') === 1 ? 5 : 9)
    if (!text.includes(TASKS[1]!.question)) return undefined
    if (role === 'grader') return { json: { faithfulness: 9, relevance: 9, coverage: 9 } }
    return role === 'briefJudge' ? { json: { dropped: ['by night'], invented: [] } } : undefined
  }
  model.script = (request) =>
    request.role === 'writer' && request.text.includes(TASKS[1]!.question) ? NEVER : script(request)
  const first = cli.start('eval', 'suite')
  await expect.poll(() => model.count('writer'), { timeout: 60_000 }).toBe(3)
  expect((await cli.run('eval', 'suite')).stderr).toContain('Another command is working')
  first.launcher.kill('SIGKILL')
  await first.outcome

  model.script = script
  const { means, tasks, stopped } = await cli.json(0, 'eval', 'suite')
  const counts = (['brief', 'writer', 'grader', 'briefJudge'] satisfies Role[]).map((role) => model.count(role))
  // One revision and one lost call for the writer, and one second try for the grader.
  expect(counts).toEqual([3, 5, 4, 3])
  expect(stopped).toBeNull()
  expect(tasks).toMatchObject([
    { firstScore: 5, finalScore: 9, lift: 4, faithfulness: 5, goldRecall: 0.5, answerInReport: 1, supported: 1 },
    { lift: 0, faithfulness: null, briefKeptAll: 0, briefInventedNone: 1, goldRecall: 1, answerInReport: 0 },
    { goldRecall: null, answerInReport: null, yesNoRight: 0, judgeCalls: 2, costUsd: null },
  ])
  expect(means.faithfulness).toEqual({ mean: 5, of: 2 })
  expect(output(cli, 'summary.md')).toMatch(
    /\| Faithfulness, 1 to 5 \| 5\.0 \| 2 \|[^]*night: .*The report was not judged/,
  )
  expect(parse(output(cli, 'results.csv'), { columns: true })).toMatchObject([
    { id: "'=1+1", lift: '4' },
    { id: 'night', faithfulness: '' },
    { id: 'tea' },
  ])
  const reports = output(cli, 'reports.jsonl').trim().split('\n')
  expect(reports).toHaveLength(3)
  expect(JSON.parse(reports[0]!)).toMatchObject({ id: '=1+1', markdown: expect.stringContaining('4 pounds') })

  const asked = model.requests.length
  cli.env.FOOTNOTE_MODEL = 'none'
  const changed = await cli.json(2, 'eval', 'suite', '--depth', 'quick')
  expect(changed.error).toMatch(/Model: was openai:scripted, is now none[^]*Depth: was standard, is now quick/)
  expect(model.requests).toHaveLength(asked)
  expect(await cli.json(0, 'threads')).toEqual([])
})

test('the cap is for the whole suite and its judge, and holds until it is raised', async ({ cli, model }) => {
  writeSuite(cli)
  cli.env.FOOTNOTE_MODEL = 'openai:gpt-4o'
  const billed = () => (model.billed.inputTokens * 2.5 + model.billed.outputTokens * 10) / 1e6
  const [one] = (await cli.json(0, 'eval', 'suite', '--limit', '1', '--max-cost', '5')).tasks
  expect(one.judgeCostUsd).toBeGreaterThan(0)
  expect(one.costUsd + one.judgeCostUsd).toBeCloseTo(billed(), 6)

  const cap = (billed() * 2.1).toFixed(5)
  const capped = await cli.json(0, 'eval', 'suite', '--max-cost', cap)
  expect(capped).toMatchObject({ stopped: expect.stringContaining('cap'), tasks: [one, { capped: true }] })
  expect((await cli.json(0, 'eval', 'suite', '--max-tokens', '9000000')).stopped).toContain('cap')
  expect(billed()).toBeLessThanOrEqual(Number(cap))

  const raised = await cli.json(0, 'eval', 'suite', '--max-cost', '5')
  expect(raised).toMatchObject({ stopped: null, means: { faithfulness: { of: 3 } } })
})

test('results are not added to once a document has changed', async ({ cli }) => {
  cli.env.FOOTNOTE_MODEL = 'none'
  cli.write('tasks.jsonl', JSON.stringify({ question: 'What is the ferry fare?' }))
  const evaluate = (status: number) => cli.json(status, 'eval', 'tasks.jsonl', '--folder', 'notes')
  cli.write('notes/2031/fare.txt', 'The ferry fare is 4 pounds.')
  await evaluate(0)
  cli.write('notes/2031/fare.txt', 'The ferry fare is 5 pounds.')
  expect((await evaluate(2)).error).toContain('Their contents: was 1 file')
  cli.write('notes/2031/fare.txt', 'The ferry fare is 4 pounds.')
  cli.write('notes/.DS_Store', 'x')
  await evaluate(0)
})
