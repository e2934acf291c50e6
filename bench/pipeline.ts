import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { gunzipSync } from 'node:zlib'
import { z } from 'zod'
import type { Agent } from '@shared/runs/events'
import { findingsFor, roundOf, sentencesIn } from '@testing/cooperative-model'
import { Driver, WEB } from '@testing/driver'
import { startScriptedModel, type ModelRequest, type ScriptedReply } from '@testing/scripted-model'
import { PAGES, QUESTION } from '@testing/small-world'
import { startWebServer } from '@testing/web-server'
import { scratchFolder } from './support/data'
import { report } from './support/figures'

// How much does Footnote add to the waiting that a standard run cannot avoid? The model and the pages answer after a
// fixed delay, and the script fixes the run's shape, so its critical path is known. The pages are real.

const CALL_MS = 1_000
const PAGE_MS = 300
const RESEARCHERS_BY_ROUND = [4, 1]
const SEARCHES_EACH = 2
const PAGES_A_SEARCH = 4
const RUNS = 3

const pageCount = RESEARCHERS_BY_ROUND.reduce((sum, count) => sum + count) * SEARCHES_EACH * PAGES_A_SEARCH
const rounds = RESEARCHERS_BY_ROUND.length
// The brief, a plan before each round and one after, then the writer, and the judge beside the critic.
const serialCalls = 1 + (rounds + 1) + 2
const criticalPathMs = serialCalls * CALL_MS + rounds * SEARCHES_EACH * (PAGE_MS + CALL_MS)

const folder = join(z.string().parse(process.argv.at(-1)), 'pages', 'html')
const pages = readdirSync(folder)
  .slice(0, pageCount)
  .map((name, index) => [`/page-${index}`, gunzipSync(readFileSync(join(folder, name)))] as const)

/** Each search is for one batch of pages, which it names. */
const queryFor = (batch: number): string => `people said year new batch${batch}`
const batchOf = (text: string): number => Number(/batch(\d+)/.exec(text)?.[1])

function reply(request: ModelRequest): ScriptedReply | undefined {
  if (request.role === 'supervisor') {
    const round = roundOf(request) - 1
    const before = RESEARCHERS_BY_ROUND.slice(0, round).reduce((sum, count) => sum + count, 0)
    const tasks = Array.from({ length: RESEARCHERS_BY_ROUND[round] ?? 0 }, (_, index) => {
      const query = queryFor((before + index) * SEARCHES_EACH)
      return { route: 'web', question: query, query }
    })
    return { json: { reflection: '', tasks } }
  }
  if (request.role !== 'web') return undefined
  const first = sentencesIn(request).slice(0, 3)
  const findings = [...findingsFor(request), ...first.map(({ number, text }) => ({ sentences: [number], note: text }))]
  if (request.turn === SEARCHES_EACH - 1) return { json: { findings } }
  const query = queryFor(batchOf(request.text) + 1)
  return {
    tools: [
      { name: 'record_evidence', args: { findings } },
      { name: 'search_web', args: { query } },
    ],
  }
}

async function measure(): Promise<{
  milliseconds: number
  usage: Map<Agent, { calls: number; input: number; output: number }>
}> {
  const model = await startScriptedModel((request) => sleep(CALL_MS, reply(request)))
  const search = (query: string): string[] =>
    pages
      .slice(batchOf(query) * PAGES_A_SEARCH)
      .slice(0, PAGES_A_SEARCH)
      .map(([path]) => path)
  const web = await startWebServer({ pages: Object.fromEntries(pages), search, pageDelayMs: PAGE_MS, hosts: pageCount })
  const footnote = new Driver({ home: scratchFolder(), env: { ...model.env, ...web.env } })

  const startedAt = performance.now()
  const { runId, report: written, status } = await footnote.research('What did people say this year?', { reach: WEB })
  const milliseconds = performance.now() - startedAt
  if (written.coverage.length !== pageCount || status !== 'completed') {
    throw new Error(
      `The run left its script: ${status}, with ${written.coverage.length} pages. ${written.notes.join(' ')}`,
    )
  }

  const usage = new Map<Agent, { calls: number; input: number; output: number }>()
  footnote.workspace.stream(runId, 0, (messages) => {
    for (const { event } of messages) {
      if (event.type !== 'usage') continue
      const { calls, input, output } = usage.get(event.agent) ?? { calls: 0, input: 0, output: 0 }
      usage.set(event.agent, {
        calls: calls + 1,
        input: input + event.usage.inputTokens,
        output: output + event.usage.outputTokens,
      })
    }
  })()
  await Promise.all([footnote.workspace.close(), model.close(), web.close()])
  return { milliseconds, usage }
}

/** One round and no revision, from the clarifying call on. Its researcher answers from the first search. */
async function countCallsInSequence(): Promise<number> {
  const model = await startScriptedModel((request) =>
    sleep(CALL_MS / 2, request.role === 'web' ? { json: { findings: findingsFor(request) } } : undefined),
  )
  const web = await startWebServer({ pages: PAGES })
  const footnote = new Driver({ home: scratchFolder(), env: { ...model.env, ...web.env } })
  const { drafts } = await footnote.research(QUESTION, { reach: WEB, skipClarifying: false })
  if (drafts.length !== 1 || !drafts[0]?.critique) throw new Error('The run left its script.')
  await Promise.all([footnote.workspace.close(), model.close(), web.close()])
  return model.callsInSequence
}

const runs = []
for (let run = 0; run < RUNS; run++) runs.push(await measure())
console.table(
  runs.map(({ milliseconds }) => ({
    pages: pageCount,
    seconds: Number((milliseconds / 1000).toFixed(1)),
    'critical path': criticalPathMs / 1000,
    ratio: Number((milliseconds / criticalPathMs).toFixed(2)),
  })),
)
console.table(Object.fromEntries(runs[0]?.usage ?? []))
const [, median = NaN] = runs.map(({ milliseconds }) => milliseconds).toSorted((a, b) => a - b)
report([
  {
    measure: 'A standard run',
    value: median / 1000,
    unit: 's',
    baseline: { name: 'its critical path', value: criticalPathMs / 1000 },
    target: { of: 'ratio', most: 1.2 },
  },
  { measure: 'Model calls in sequence', value: await countCallsInSequence(), target: { of: 'value', most: 6 } },
])
