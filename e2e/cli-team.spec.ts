import { expect } from '@playwright/test'
import { test } from './support/cli-fixtures'
import { ANSWER, NOTES, QUESTION } from './support/documents'
import { WEB_ANSWER } from './support/pages'

const IN_FOLDER = ['research', QUESTION, '--folder', 'docs']
const RESEARCH = [...IN_FOLDER, '--web']

test.beforeEach(({ cli }) => cli.write('docs/harvest.md', NOTES['harvest.md']))

test('the web is on only with --web or without documents, and a quick run waits for no brief', async ({ cli, web }) => {
  await cli.json(0, ...IN_FOLDER, '--yes')
  await cli.json(0, ...IN_FOLDER, '--scholarly', '--yes')
  expect((await cli.json(1, 'research', QUESTION, '--no-web')).error).toMatch(/folder/i)
  expect(web.requests).toEqual([])

  const { claims, coverage } = await cli.json(0, 'research', QUESTION, '--depth', 'quick')
  const source = web.urlOf('/survey')
  expect(claims[0].citations).toEqual([
    { kind: 'text', source, title: 'County honey survey', page: null, locator: null, quote: WEB_ANSWER },
  ])
  expect(coverage).toContainEqual({ source, state: 'cited', reason: null })
})

test('a refresh that is given documents fetches its cited pages, and searches again only with --web', async ({
  cli,
  web,
}) => {
  const { threadId } = await cli.json(0, 'research', QUESTION, '--depth', 'quick')
  const queries = web.queries.splice(0)
  web.requests.length = 0
  await cli.json(0, 'refresh', threadId, '--folder', 'docs')
  expect([web.queries, web.requests.map(({ url }) => url)]).toEqual([
    [],
    expect.arrayContaining([web.urlOf('/survey')]),
  ])
  await cli.json(0, 'refresh', threadId, '--folder', 'docs', '--web')
  expect(web.queries).toEqual(queries)
})

test('each step of a researcher says whose lane it is', async ({ cli, model, web }) => {
  const { status, stderr } = await cli.run(...RESEARCH, '--yes')
  expect([status, model.count('critic'), web.queries[0]]).toEqual([0, 1, expect.stringContaining('honey')])
  expect(stderr).toMatch(/Analyst 1 +How much honey[^]*Analyst 1 +Searched for/)
  expect(stderr).toMatch(/Web 2 +How much honey[^]*Web 2 +Read County honey survey/)
})

for (const flags of [[], ['--share-documents']]) {
  const shares = flags.length > 0
  test(`documents ${shares ? 'inform' : 'do not inform'} web searches with ${flags[0] ?? '--yes alone'}`, async ({
    cli,
    model,
    web,
  }) => {
    const { stdout, stderr } = await cli.run(...RESEARCH, '--json')
    const { threadId, prompt } = JSON.parse(stdout)
    expect([prompt.offersSharing, web.requests]).toEqual([true, []])
    expect(stderr).toContain('--share-documents')

    await cli.json(0, 'resume', threadId, '--yes', ...flags)
    const webPlans = model.requests.filter(({ role, text }) => role === 'supervisor' && /^web: /m.test(text))
    expect(webPlans.some(({ text }) => text.includes('412 kilograms'))).toBe(shares)
  })
}

test('check prints a verdict for each pair, in order, and names a bad line', async ({ cli, model }) => {
  const claims = [ANSWER, 'The hives gave 999 kilograms of honey.', 'The second season yielded some honey.']
  const pairs = Array.from({ length: 45 }, (_, id) => ({ id, claim: claims[id % 3], evidence: ANSWER }))
  cli.write('pairs.jsonl', pairs.map((pair) => JSON.stringify(pair)).join('\n'))
  const { status, stdout } = await cli.run('check', '--pairs', 'pairs.jsonl')
  expect(status).toBe(0)
  const verdicts = [{ verdict: 'quoted' }, { verdict: 'unchecked', unfound: ['999'] }, { verdict: 'supported' }]
  expect(JSON.parse(`[${stdout.trim().replaceAll('\n', ',')}]`)).toMatchObject(
    pairs.map(({ id }) => ({ id, ...verdicts[id % 3] })),
  )

  const asked = model.requests.length
  cli.write('pairs.jsonl', `${JSON.stringify(pairs[2])}\n\n{"id": "b", "claim": "No evidence."}\n`)
  expect((await cli.json(1, 'check', '--pairs', 'pairs.jsonl')).error).toContain('Line 3')
  expect((await cli.json(1, 'check', '--pairs', 'missing.jsonl')).error).toContain('no such file')
  expect(model.requests).toHaveLength(asked)
})
