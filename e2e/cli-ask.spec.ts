import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { parse } from 'yaml'
import { NEVER } from '../testing/scripted-model'
import { test } from './support/cli-fixtures'
import { ANSWER, NOTES, QUESTION } from './support/documents'

const DOCS = ['--folder', 'docs', '--no-web']

test.beforeEach(({ cli }) => cli.write('docs/harvest.md', NOTES['harvest.md']))

test('ask answers with a citation, and its thread remembers and stays off the web', async ({ cli, model, web }) => {
  const { threadId, claims, turn } = await cli.json(0, 'ask', QUESTION, ...DOCS)
  expect(claims).toMatchObject([{ verdict: 'supported', citations: [{ quote: ANSWER }] }])
  expect(turn).toMatchObject({ nodes: ['recall', 'agent', 'deliver'], exit: 'answered' })

  const { status, stdout, stderr } = await cli.run('ask', 'In which season?', '--thread', threadId)
  expect([status, stdout]).toEqual([0, expect.stringContaining('second season')])
  expect(stderr).toContain('3 nodes · 0 tool calls · 0 retries · answered')
  const { text, body } = model.requests.findLast(({ role }) => role === 'ask')!
  expect(text).toContain(`<user-asked>${QUESTION}`)
  expect(body.tools?.map((tool) => tool.function.name)).not.toContain('search_web')
  expect(web.requests).toEqual([])
})

test('a piped chat goes through every command, and a mistake costs only its line', async ({ cli, model }) => {
  const { launcher, outcome } = cli.start('chat', ...DOCS, '--json')
  const lines = ['/help', '/state', QUESTION, '/state', '/stream off', '/stream loud', '/research', '/history', '/nope']
  launcher.stdin.end([...lines, '/thread', '/new', '/thread', '/thread nowhere', '/exit', 'Unheard?'].join('\n'))
  const { status, stdout, stderr } = await outcome
  const printed = JSON.parse(`[${stdout.trim().replace(/\}\n\{/g, '},{')}]`)

  expect(status, stderr).toBe(0)
  const { threadId } = printed[2]
  expect(printed).toMatchObject([
    { message: expect.stringMatching(/help[^]*new[^]*thread[^]*state[^]*history[^]*stream[^]*research[^]*exit/) },
    { message: 'Nothing has been asked yet.' },
    { status: 'completed', turn: { exit: 'answered' } },
    { message: expect.stringContaining('recall → agent → deliver') },
    { threadId, markdown: expect.stringContaining('# What the documents say') },
    { message: expect.stringMatching(/^1\. How much honey[^]*412 kilograms[^]*\n2\. How much honey/) },
    { message: threadId },
    { message: 'There is no thread yet.' },
  ])
  expect(stderr).toMatch(/Streaming is off[^]*\/stream on or[^]*no command \/nope[^]*new thread[^]*id "nowhere"/)
  expect(model.count('ask')).toBe(1)

  await test.step('a question that gets no answer fails a piped chat', async () => {
    const chat = cli.start('chat', '--folder', 'missing')
    chat.launcher.stdin.end(QUESTION)
    expect(await chat.outcome).toMatchObject({ status: 1, stderr: expect.stringContaining('missing') })
  })

  await test.step('a signal ends a piped chat, and its later lines are not asked', async (step) => {
    step.skip(process.platform === 'win32', 'Windows ends a process at once, with no signal to catch.')
    model.script = () => NEVER
    const chat = cli.start('chat')
    chat.launcher.stdin.write(`/thread ${threadId.slice(0, 8)}\nWhich hives?\nWhich season?\n`)
    await expect.poll(() => model.count('ask')).toBe(2)
    chat.launcher.kill('SIGTERM')
    expect(await chat.outcome).toMatchObject({ status: 1, stderr: expect.stringContaining(`In thread ${threadId}`) })
    expect(model.count('ask')).toBe(2)
  })
})

test('article adds its SEO package, which is the front matter and the name of its file', async ({ cli, model }) => {
  const { threadId, seo, handoffs, claims } = await cli.json(0, 'article', QUESTION, ...DOCS, '--tone', 'wry')
  expect(seo).toEqual({
    title: 'What the sources say',
    description: 'A look at the sources.',
    keywords: ['sources'],
    slug: 'what-the-sources-say',
  })
  expect(handoffs).toMatchObject(['researcher', 'writer', 'editor', 'seo', 'finish'].map((to) => ({ to })))
  expect(claims[0].citations[0].quote).toBe(ANSWER)
  expect(model.requests.find(({ role }) => role === 'article')?.text).toContain('<tone>wry')

  const { out } = await cli.json(0, 'export', threadId, '--out-dir', '.')
  expect(out).toBe(join(cli.cwd, 'what-the-sources-say.md'))
  expect(parse(readFileSync(out, 'utf8').split('---\n')[1] ?? '')).toEqual(seo)
})
