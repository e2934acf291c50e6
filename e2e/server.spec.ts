import { execFile } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Client } from '@langchain/langgraph-sdk'
import { expect } from '@playwright/test'
import { ROOT } from '../scripts/setup/paths.js'
import type { RunMessage } from '../src/shared/runs/events'
import type { Prompt } from '../src/shared/runs/prompts'
import type { RunResult } from '../src/shared/runs/result'
import { test } from './support/cli-fixtures'
import { ANSWER, NOTES, QUESTION } from './support/documents'
import { WEB_ANSWER } from './support/pages'
import { startServer } from './support/server'

const GRAPHS = [
  'article',
  'ask',
  'audit',
  'document_researcher',
  'refresh',
  'research',
  'scope',
  'supervisor',
  'table',
  'web_researcher',
]
const ASKED = { question: QUESTION, folder: 'orchard', web: false }

/** A thread as an SDK user meets it. Each send gives where the thread then stands. */
async function threadOn(client: Client) {
  const { thread_id: id } = await client.threads.create()
  async function send(graph: string, payload: object) {
    const events: RunMessage[] = []
    let error: string | undefined
    for await (const { event, data } of client.runs.stream(id, graph, { ...payload, streamMode: 'custom' })) {
      if (event === 'custom') events.push(data)
      if (event === 'error') error = data.message
    }
    const { tasks, values } = await client.threads.getState<{ result: RunResult; results?: object[] }>(id)
    return { ...values, events, error, prompt: tasks[0]?.interrupts[0]?.value as Prompt | undefined }
  }
  return {
    id,
    start: (graph: string, input: object | null) => send(graph, { input }),
    reply: (graph: string, resume: unknown) => send(graph, { command: { resume } }),
  }
}

const quotesIn = ({ claims }: RunResult) => claims.flatMap(({ citations }) => citations.map(({ quote }) => quote))

// One test, since starting the server is most of its time.
test('LangGraph’s server runs every graph for its SDK @slow', async ({ cli, model, web }) => {
  test.slow()
  cli.write('open/orchard/harvest.md', NOTES['harvest.md'])
  cli.write('closed/fences.txt', NOTES['fences.txt'])
  cli.env.FOOTNOTE_SERVER_FOLDERS = join(cli.cwd, 'open')
  const server = await startServer(cli)
  const tokenFile = join(cli.env.FOOTNOTE_HOME!, 'server-token')
  const token = readFileSync(tokenFile, 'utf8')
  const client = new Client({ apiUrl: server.url, apiKey: token })

  try {
    await test.step('all are listed, with clean schemas and a subgraph, and nothing has started', async () => {
      const assistants = await client.assistants.search()
      expect(assistants.map(({ graph_id }) => graph_id).toSorted()).toEqual(GRAPHS)
      for (const { assistant_id: id, graph_id: graph } of assistants) {
        const { input_schema: input, output_schema: output } = await client.assistants.getSchemas(id)
        expect(input?.properties).toHaveProperty('question')
        expect(input?.properties).not.toHaveProperty('runId')
        expect(Object.keys(output?.properties ?? {}).join()).toMatch(
          graph === 'scope' ? /^brief$/ : /^result(,results)?$/,
        )
        expect(Object.keys(await client.assistants.getSubgraphs(id))).toEqual(['work'])
      }
      const { nodes } = await client.assistants.getGraph('research', { xray: true })
      expect(nodes.map(({ id }) => id)).toEqual(expect.arrayContaining(['work:reviewBrief', 'work:critique']))
      expect(readdirSync(cli.env.FOOTNOTE_HOME!)).toEqual(['server-token'])
    })

    const thread = await threadOn(client)
    await test.step('clarify, send the brief back, approve, get the report', async () => {
      model.script = ({ role }) => (role === 'clarify' ? { json: { question: 'Which season?' } } : undefined)
      const asked = await thread.start('research', ASKED)
      expect(asked.prompt).toEqual({ kind: 'clarify', id: 'clarify', question: 'Which season?' })

      const unfit = await thread.reply('research', { kind: 'approve' })
      expect(unfit.prompt).toEqual({ ...asked.prompt, problem: expect.stringContaining('"answer" or "skip"') })
      const first = await thread.reply('research', { kind: 'answer', text: 'The second' })
      expect(first.prompt).toMatchObject({ kind: 'brief', brief: { questions: [] } })
      expect(model.requests.at(-1)?.text).toContain('The second')

      const empty = await thread.reply('research', { kind: 'feedback', text: ' ' })
      expect(empty.prompt).toMatchObject({ problem: expect.stringContaining('The feedback is empty') })
      const second = await thread.reply('research', { kind: 'feedback', text: 'Honey in kilograms' })
      expect(second.prompt).toMatchObject({ brief: { questions: ['Honey in kilograms'] } })

      const done = await thread.reply('research', { kind: 'approve' })
      expect(done).toMatchObject({ prompt: undefined, result: { threadId: thread.id, status: 'completed' } })
      expect(done.result.markdown).toContain('412 kilograms')
      expect(done.result.claims[0]?.citations).toMatchObject([
        { source: join(cli.cwd, 'open/orchard/harvest.md'), quote: ANSWER },
      ])
      expect([model.count('clarify'), model.count('brief')]).toEqual([1, 3])

      const stored = [asked, unfit, first, empty, second, done].flatMap(({ events }) => events).filter(({ seq }) => seq)
      expect(stored.map(({ seq }) => seq)).toEqual(stored.map((_, index) => index + 1))
      expect(stored.flatMap(({ event }) => (event.type === 'reply' ? event.reply.kind : []))).toEqual([
        'answer',
        'feedback',
        'approve',
      ])
      expect(await cli.json(0, 'show', thread.id)).toEqual(done.result)
      model.script = () => undefined
    })

    await test.step('Refresh, Article and Ask go on in that thread', async () => {
      expect((await thread.start('refresh', {})).result.refresh).toMatchObject({ changes: [] })

      const { result } = await thread.start('article', { question: 'Honey', fromReport: true })
      expect([result.seo?.slug, quotesIn(result)]).toEqual(['what-the-sources-say', [ANSWER]])

      await thread.start('ask', { question: 'Was that the orchard honey in kilograms?' })
      const answered = await thread.start('ask', { question: 'How much honey, again?' })
      expect(quotesIn(answered.result)).toEqual([ANSWER])
      expect(model.requests.findLast(({ role }) => role === 'ask')?.text).toContain('Was that the orchard honey')
      expect(web.requests).toEqual([])
    })

    await test.step('each part of research runs alone', async () => {
      const writings = model.count('writer')
      const parts = await threadOn(client)
      const onWeb = await parts.start('web_researcher', { question: QUESTION })
      expect(onWeb.results).toMatchObject([{ route: 'web', findings: [{ note: expect.stringContaining('30 kil') }] }])
      expect(quotesIn(onWeb.result)).toEqual([WEB_ANSWER])

      const inFolder = await parts.start('document_researcher', { question: QUESTION, folder: 'orchard' })
      expect(quotesIn(inFolder.result)).toEqual([ANSWER])

      const both = await parts.start('supervisor', { question: QUESTION, web: true })
      expect(quotesIn(both.result).toSorted()).toEqual([WEB_ANSWER, ANSWER])
      expect(model.count('writer')).toBe(writings)

      const columns = [{ question: 'Honey', type: 'text', choices: [] }]
      await parts.start('table', { question: 'Honey', columns })
      const tabled = await parts.reply('table', { kind: 'fill' })
      expect(tabled.result.rows?.[0]?.cells).toMatchObject([{ column: 'Honey', state: 'not-reported' }])

      await parts.start('scope', { ...ASKED, question: 'A question that is left waiting' })
      await parts.start('scope', ASKED)
      const brief = { goal: QUESTION, questions: ['Orchard honey by season'] }
      expect(await parts.reply('scope', { kind: 'approve', brief })).toMatchObject({ brief, error: undefined })
      const briefs = model.count('brief')
      expect(quotesIn(await cli.json(0, 'resume', parts.id))).toContain(ANSWER)
      expect(model.count('brief')).toBe(briefs)
    })

    await test.step('a run that failed or was cancelled goes on, and pays for nothing twice', async () => {
      const stopped = await threadOn(client)
      const refusal = { status: 401, body: { error: { message: 'Incorrect API key.' } } }
      model.script = ({ role }) => (role === 'writer' ? { error: refusal } : undefined)
      expect((await stopped.start('research', { ...ASKED, depth: 'quick' })).error).toMatch(/key/)
      const analyses = model.count('analyst')

      const writing = new Promise<void>((resolve) => {
        model.script = () => new Promise(() => resolve())
      })
      const { run_id } = await client.runs.create(stopped.id, 'research', { input: null })
      await writing
      await client.runs.cancel(stopped.id, run_id, true)

      model.script = () => undefined
      const { result, error } = await stopped.start('research', null)
      expect([error, result.status, model.count('analyst')]).toEqual([undefined, 'completed', analyses])
    })

    await test.step('the cap holds, and bad requests are refused with the reason', async () => {
      const other = await threadOn(client)
      const calls = model.requests.length
      expect((await other.start('ask', { question: ' ' })).error).toContain('The question is empty')
      expect((await other.start('ask', { ...ASKED, foldr: '.' })).error).toContain('foldr')
      expect((await other.start('ask', { ...ASKED, folder: '../closed' })).error).toContain('outside the folders')
      const capped = await other.start('research', { ...ASKED, depth: 'quick', maxTokens: 10 })
      expect([capped.result.status, model.requests.length]).toEqual(['partial', calls])

      const statusFor = async (origin: string) =>
        (await fetch(`${server.url}/threads/${other.id}`, { headers: { origin, 'x-api-key': token } })).status
      expect([await statusFor('https://example.com'), await statusFor('https://smith.langchain.com')]).toEqual([
        403, 200,
      ])
    })

    await test.step('without the token nothing is read or spent, and the server never shows it', async () => {
      const calls = model.requests.length
      for (const apiKey of [null, 'not-the-token']) {
        const stranger = new Client({ apiUrl: server.url, apiKey })
        await expect(stranger.threads.search()).rejects.toThrow('401')
        await expect(stranger.threads.getState(thread.id)).rejects.toThrow('401')
        await expect(stranger.runs.wait(null, 'ask', { input: ASKED })).rejects.toThrow('401')
      }
      expect(model.requests).toHaveLength(calls)
      expect(server.output()).toContain(tokenFile)
      const stored = [await client.threads.getHistory(thread.id), await client.runs.list(thread.id)]
      expect(server.output() + JSON.stringify(stored)).not.toContain(token)
    })

    await test.step('the example in the docs runs', async () => {
      const [, example = ''] =
        /```js\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/reference/server.md'), 'utf8')) ?? []
      const args = ['--input-type=module', '--eval', example.replace('http://127.0.0.1:2024', server.url)]
      expect(args.join()).toContain(server.url)
      const { stdout } = await promisify(execFile)(process.execPath, args, {
        cwd: ROOT,
        env: { ...process.env, TOKEN: token },
      })
      expect(stdout).toMatch(/Drafted the brief[^]*412 kilograms/)
    })
  } finally {
    await server.stop()
    await test.info().attach('server output', { body: server.output() })
  }
})
