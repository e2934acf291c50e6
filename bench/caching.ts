import { readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { critique, findingsFor, roundOf, tagged } from '@testing/cooperative-model'
import { Driver } from '@testing/driver'
import { startScriptedModel, type ModelRequest, type Script } from '@testing/scripted-model'
import { scratchFolder } from './support/data'
import { report } from './support/figures'

// How much of a standard run's input repeats the start of an earlier request, which providers charge a tenth for? The
// share depends on how many turns researchers take, so the script fixes that. The documents are real annual reports.

const QUESTION = 'Compare the margins and the cash flow of these companies.'
const TOPICS = ['net sales and operating income', 'net cash provided by operating activities']

const folder = join(z.string().parse(process.argv.at(-1)), 'filings', 'files')
const files = readdirSync(folder)
  .filter((name) => name.includes('10K'))
  .map((name) => join(folder, name))
  .toSorted((a, b) => statSync(a).size - statSync(b).size)
  .slice(0, 2)

/**
 * Four researchers, each of which makes the first `turns` of an analyst's moves, or stops when told to.
 * The critic asks for one revision.
 */
function scriptOf(turns: number): Script {
  let critiques = 0
  return (request) => {
    if (request.role === 'critic') return critique(critiques++ === 0 ? 6 : 9)
    if (request.role === 'supervisor') {
      const tasks = files.flatMap((file) =>
        TOPICS.map((query) => ({
          route: 'documents',
          question: `${query} in ${basename(file)}, to compare margins`,
          query,
        })),
      )
      return { json: { reflection: '', tasks: roundOf(request) === 1 ? tasks : [] } }
    }
    if (request.role !== 'analyst') return undefined
    const [, topic, document] = /(.*) in (\S+),/.exec(tagged('your-question', request)[0] ?? '') ?? []
    const page = [...request.text.matchAll(/<passage page="(\d+)"/g)].at(-1)?.[1]
    const move = [
      { name: 'search', args: { queries: [topic], documents: [document] } },
      { name: 'outline', args: { document } },
      { name: 'read', args: { document, pages: page } },
      { name: 'find', args: { text: 'net income', documents: [document] } },
      { name: 'read', args: { document, pages: page } },
      { name: 'calculate', args: { expression: '412 / 2650' } },
    ].slice(0, turns)[request.turn]
    return move && !request.text.includes('no more calls')
      ? { tools: [move] }
      : { json: { findings: findingsFor(request), unanswered: null } }
  }
}

/** By characters. Only whole messages count, and only behind the same tools. */
function repeatedShareOf(requests: ModelRequest[]): number {
  const seen = new Set<string>()
  let [repeated, total] = [0, 0]
  for (const { body } of requests) {
    let prefix = JSON.stringify(body.tools ?? [])
    let known = 0
    for (const message of body.messages) {
      prefix += JSON.stringify(message)
      if (seen.has(prefix)) known = prefix.length
      seen.add(prefix)
    }
    repeated += known
    total += prefix.length
  }
  return repeated / total
}

const model = await startScriptedModel()
const footnote = new Driver({ home: scratchFolder(), env: model.env })
await footnote.configure({ contextTokens: 128_000 })
const runs = []
for (const turns of [1, 3, 6]) {
  model.script = scriptOf(turns)
  model.requests.length = 0
  const { status, metrics, drafts } = await footnote.research(QUESTION, { files })
  const percent = Math.round(repeatedShareOf(model.requests) * 100)
  runs.push({ turns, status, drafts: drafts.length, inputTokens: metrics.inputTokens, percent })
}
await Promise.all([footnote.workspace.close(), model.close()])
console.table(runs)
report([
  {
    measure: 'Input that repeats an earlier request',
    value: runs.at(-1)?.percent ?? 0,
    unit: '%',
    target: { of: 'value', least: 60 },
  },
])
