import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import type { Cap } from '@shared/runs/cap'
import type { RunStatus } from '@shared/runs/events'
import { createNodeHost } from '../src/main/platform/node-host'
import { BOTH, Driver } from './driver'
import { startScriptedModel, type ScriptedModel } from './scripted-model'
import { FILES, page, PAGES, PRICE, QUESTION } from './small-world'
import { failingAtRandom, fullRun, randomCap, seededRandom } from './unreliable'
import { startWebServer, type WebServer } from './web-server'

/** Makes an empty folder that the caller will remove. */
type Scratch = () => string

async function startWorld(scratch: Scratch): Promise<{ web: WebServer; folder: string }> {
  const pages = { ...PAGES, '/upkeep': page('Upkeep Notes', 'The tidal turbine upkeep cost is small.') }
  const search = (query: string): string[] => Object.keys(query.includes('upkeep') ? pages : PAGES)
  const folder = scratch()
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content)
  return { folder, web: await startWebServer({ pages, search, hosts: 3 }) }
}

export interface CrashTally {
  kills: number
  /** Runs whose report differs from that of a run that was never killed. */
  differentReports: number
  duplicateEvents: number
  repeatedCalls: number
}

/** Kills the real command line at seeded points of a full run, resuming it after each. */
export async function crashCampaign(
  scratch: Scratch,
  seed: number,
  runs: number,
  killsEach: number,
): Promise<CrashTally> {
  const random = seededRandom(seed)
  const { web, folder } = await startWorld(scratch)
  const model = await startScriptedModel((request) => sleep(15, fullRun(request)))
  const unbroken = new KilledRun(scratch(), folder, model, web)
  const expected = await unbroken.finish()
  const events = unbroken.query('SELECT 1 FROM events').length

  const tally = { kills: 0, differentReports: 0, duplicateEvents: 0, repeatedCalls: 0 }
  for (let number = 0; number < runs; number++) {
    const run = new KilledRun(scratch(), folder, model, web)
    const points = Array.from({ length: killsEach }, () => 1 + Math.floor(random() * (events - 3))).toSorted(
      (a, b) => a - b,
    )
    for (const point of points) tally.kills += Number(await run.killAt(point, random() * 8))
    tally.differentReports += Number((await run.finish()) !== expected)
    tally.duplicateEvents += Math.abs(run.shownEvents().length - unbroken.shownEvents().length)
    tally.repeatedCalls += run.repeatedCalls
  }
  await Promise.all([model.close(), web.close()])
  return tally
}

class KilledRun {
  repeatedCalls = 0

  constructor(
    private readonly home: string,
    private readonly folder: string,
    private readonly model: ScriptedModel,
    private readonly web: WebServer,
  ) {}

  /** Kills it `delayMs` after its log has reached `event`. False if it finished first. */
  async killAt(event: number, delayMs: number): Promise<boolean> {
    const before = this.query('SELECT 1 FROM events').length
    const { signal } = await this.spell(async (hasEnded, kill) => {
      // At least one event on from the last kill, so that each process does some work.
      while (!hasEnded() && this.query('SELECT 1 FROM events').length < Math.max(event, before + 1)) await sleep(2)
      await sleep(delayMs)
      kill()
    })
    return signal === 'SIGKILL'
  }

  async finish(): Promise<string> {
    const { status, markdown, claims, coverage, metrics } = JSON.parse((await this.spell()).output)
    if (status !== 'completed') throw new Error(`The run ended as ${status}.`)
    return JSON.stringify([markdown, claims, coverage, metrics.modelCalls])
  }

  /** All but the events that a crash itself adds. */
  shownEvents(): string[] {
    return this.query("SELECT event FROM events WHERE event ->> 'type' != 'status' AND event ->> 'failure' IS NULL")
  }

  query(sql: string): string[] {
    const path = join(this.home, 'footnote.db')
    if (!existsSync(path)) return []
    const db = new Sqlite(path, { readonly: true })
    try {
      return db.pragma('user_version', { simple: true }) === 0 ? [] : db.prepare(sql).pluck().all().map(String)
    } finally {
      db.close()
    }
  }

  /** One process. What the journal held when it started is counted against what the servers then receive. */
  private async spell(
    watch?: (hasEnded: () => boolean, kill: () => void) => Promise<void>,
  ): Promise<{ output: string; signal: string | null }> {
    const recorded = {
      prompts: this.query("SELECT request -> 'messages' FROM calls WHERE kind = 'model'").map((json) =>
        JSON.stringify((JSON.parse(json) as { text: string }[]).map((message) => message.text)),
      ),
      pages: this.query("SELECT request ->> '$' FROM calls WHERE kind = 'fetch'").map((url) => new URL(url).pathname),
    }
    const [modelBefore, webBefore] = [this.model.requests.length, this.web.requests.length]
    const [thread] = this.query('SELECT id FROM threads')
    const { command, args, env } = createNodeHost().commandFor('parser')
    const cli = join(dirname(args[0] ?? ''), 'cli.js')
    const task = thread ? ['resume', thread] : ['research', QUESTION, '--folder', this.folder, '--web']
    const child = spawn(command, [cli, ...task, '--yes', '--json'], {
      cwd: this.home,
      env: { ...env, ...this.model.env, ...this.web.env, FOOTNOTE_HOME: this.home },
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    const watching = watch?.(
      () => child.exitCode !== null,
      () => child.kill('SIGKILL'),
    )
    const [output] = await Promise.all([text(child.stdout), once(child, 'exit'), watching])

    const prompts = this.model.requests
      .slice(modelBefore)
      .map(({ body }) => JSON.stringify(body.messages.map(({ content }) => content ?? '')))
    const pages = this.web.requests.slice(webBefore).map(({ url }) => new URL(url, this.web.urlOf('/')).pathname)
    this.repeatedCalls += prompts.filter((prompt) => recorded.prompts.includes(prompt)).length
    this.repeatedCalls += pages.filter((path) => recorded.pages.includes(path)).length
    return { output, signal: child.signalCode }
  }
}

export interface FlakyRun {
  cap: Cap
  status: RunStatus
  citations: number
  failures: number
  /** The most of its cap that it used, by the server's count or by its own. Zero without a cap. */
  shareOfCap: number
}

/** Full runs under seeded caps, with three model calls in ten failing. */
export async function flakyCampaign(scratch: Scratch, seeds: number[]): Promise<FlakyRun[]> {
  const { web, folder } = await startWorld(scratch)
  const runs = await Promise.all(
    seeds.map(async (seed): Promise<FlakyRun> => {
      const random = seededRandom(seed)
      const cap = randomCap(random)
      const model = await startScriptedModel(failingAtRandom(fullRun, 0.3, random))
      const footnote = new Driver({ home: scratch(), env: { ...model.env, ...web.env } })
      await footnote.configure({ prices: { scripted: PRICE } })
      const { runId } = await footnote.start(QUESTION, { folder, reach: BOTH, cap })
      while ((await footnote.watch(runId)).status === 'waiting') await footnote.reply(runId)
      const { status, report, metrics, usage } = await footnote.watch(runId)
      await Promise.all([footnote.workspace.close(), model.close()])

      const shares = [metrics, model.billed].flatMap(({ inputTokens, outputTokens }) => [
        (inputTokens + outputTokens) / (cap.tokens ?? Infinity),
        (inputTokens * PRICE.input + outputTokens * PRICE.output) / 1e6 / (cap.costUsd ?? Infinity),
      ])
      const failures = usage.reduce((sum, line) => sum + line.failures, 0)
      return { cap, status, citations: report?.citations.length ?? 0, failures, shareOfCap: Math.max(...shares) }
    }),
  )
  await web.close()
  return runs
}
