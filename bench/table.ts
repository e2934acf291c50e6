// An evidence table of four columns at 30 and 300 documents: straight through, and killed halfway and resumed.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import Database from 'better-sqlite3'
import { z } from 'zod'
import { runResultSchema, type RunResult } from '@shared/runs/result'
import { startScriptedModel, type ModelRequest } from '@testing/scripted-model'
import { STUDY_COLUMNS, studyOf } from '@testing/studies'
import { readLines, scratchFolder } from './support/data'
import { noFaults, report, type Figure } from './support/figures'
import { memoryOfTree } from './support/memory'

const [data = ''] = process.argv.slice(2)
const SIZES = (process.env.FILES ?? '30,300').split(',').map(Number)
const CALL_MS = 100
const CLI = join(import.meta.dirname, '../out/main/cli.js')
const papers = readLines(join(data, 'scifact/corpus.jsonl'), z.object({ text: z.string() }))
const model = await startScriptedModel(() => sleep(CALL_MS, undefined))

/** Each has the four facts, and then five real abstracts for bulk. */
function makeFolder(count: number): string {
  const folder = scratchFolder()
  for (let study = 1; study <= count; study++) {
    const bulk = Array.from({ length: 5 }, (_, part) => papers[(study * 5 + part) % papers.length]?.text)
    writeFileSync(join(folder, `study-${study}.md`), [studyOf(study), ...bulk].join('\n\n'))
  }
  return folder
}

/** Runs the built command line, and sends it SIGKILL as soon as `isTimeToKill`. */
async function footnote(
  home: string,
  args: string[],
  isTimeToKill: () => boolean = () => false,
): Promise<{ stdout: string; seconds: number; megabytes: number }> {
  const env = {
    ...process.env,
    ...model.env,
    FOOTNOTE_HOME: home,
    FOOTNOTE_SEARCH: 'none',
    FOOTNOTE_LOCAL_MODELS: 'off',
  }
  const startedAt = performance.now()
  const child = spawn(process.execPath, [CLI, ...args, '--json'], { env, stdio: ['ignore', 'pipe', 'ignore'] })
  let megabytes = 0
  const timer = setInterval(() => {
    megabytes = Math.max(megabytes, memoryOfTree(child.pid ?? 0))
    if (isTimeToKill()) child.kill('SIGKILL')
  }, 50)
  const [stdout] = await Promise.all([text(child.stdout), once(child, 'exit')])
  clearInterval(timer)
  return { stdout, seconds: (performance.now() - startedAt) / 1000, megabytes }
}

function query(home: string, sql: string): string[] {
  const db = new Database(join(home, 'footnote.db'))
  const values = z.array(z.coerce.string()).parse(db.prepare(sql).pluck().all())
  db.close()
  return values
}

async function measure(size: number): Promise<Record<string, number | boolean>> {
  const table = ['table', '--folder', makeFolder(size), '--column', ...STUDY_COLUMNS, '--yes']
  const resultOf = ({ stdout }: { stdout: string }): RunResult => runResultSchema.parse(JSON.parse(stdout))
  const [whole, broken] = [scratchFolder(), scratchFolder()]
  const straight = await footnote(whole, table)
  const { rows, metrics, status } = resultOf(straight)
  if (status !== 'completed') throw new Error(`The table of ${size} ended as ${status}.`)
  const [stateBytes] = query(whole, 'SELECT max(length(checkpoint)) FROM checkpoints')
  const [eventBytes] = query(whole, 'SELECT sum(length(event)) FROM events')

  model.requests.length = 0
  await footnote(broken, table, () => model.count('cells') >= size / 2)
  const sent = model.requests.length
  const recorded = new Set(query(broken, "SELECT request ->> '$.messages[1].text' FROM calls WHERE kind = 'model'"))
  const resumed = await footnote(broken, ['resume', ...query(broken, 'SELECT id FROM threads')])
  const isRepeat = (request: ModelRequest): boolean => recorded.has(request.text)
  if (!model.requests.some(isRepeat))
    throw new Error('No recorded call is among those sent, so none could be a repeat.')

  return {
    seconds: Number(straight.seconds.toFixed(1)),
    'peak of all processes, MB': Math.round(straight.megabytes),
    'model calls': metrics.modelCalls,
    'largest checkpoint, bytes': Number(stateBytes),
    'events, kB': Math.round(Number(eventBytes) / 1e3),
    'database, MB': Number((statSync(join(whole, 'footnote.db')).size / 1e6).toFixed(1)),
    'calls recorded at the kill': recorded.size,
    'calls in flight at the kill': sent - recorded.size,
    'recorded calls repeated': model.requests.slice(sent).filter(isRepeat).length,
    'same rows after resuming': JSON.stringify(resultOf(resumed).rows) === JSON.stringify(rows),
  }
}

const results: Record<string, number | boolean>[] = []
for (const size of SIZES) results.push(await measure(size))
await model.close()
const rowOf = (name: string): object => Object.fromEntries(SIZES.map((size, index) => [size, results[index]?.[name]]))
console.table(Object.fromEntries(Object.keys(results[0] ?? {}).map((name) => [name, rowOf(name)])))
const scaled = (measure: string, name: string, unit: string): Figure => ({
  measure: `${measure} for ${SIZES.at(-1)} documents`,
  value: Number(results.at(-1)?.[name]),
  unit,
  baseline: { name: `${SIZES[0]} documents`, value: Number(results[0]?.[name]) },
})
report([
  scaled('Time', 'seconds', 's'),
  scaled('Peak memory', 'peak of all processes, MB', 'MB'),
  noFaults(
    'Recorded calls repeated after a kill',
    results.reduce((sum, result) => sum + Number(result['recorded calls repeated']), 0),
  ),
  noFaults('Resumed tables that differ', results.filter((result) => !result['same rows after resuming']).length),
])
