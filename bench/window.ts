// How soon the window can be used, and what opening a long thread costs.
import { dirname } from 'node:path'
import { z } from 'zod'
import { longReport } from '@testing/long-report'
import { draftOf, Seeder } from '@testing/seeder'
import { openDisplay } from '../e2e/support/display'
import { createNodeHost } from '../src/main/platform/node-host'
import { scratchFolder } from './support/data'
import { report } from './support/figures'
import { emptyApp, probeWindow, type Probed } from './support/window-probe'

const THREADS = 2_000
const ROUNDS = Number(process.env.ROUNDS ?? 9)
const HOUR = 3_600_000
/** Each run also has a start, a report and two statuses. */
const OPENED = [
  { title: '50 events', runs: 1, work: 46 },
  { title: '5,000 events', runs: 1, work: 4_996 },
  { title: '200 runs', runs: 200, work: 46 },
]

/** Resolves after the first frame in which what `selector` matches can be seen. */
const PAINTED = `const painted = async (selector) => {
  do {
    await new Promise(requestAnimationFrame)
    if (document.querySelector('[role=alert]')) throw new Error('The page shows an error.')
  } while (!document.querySelector(selector)?.checkVisibility({ opacityProperty: true }))
  await new Promise((resolve) => setTimeout(resolve))
};`
const USABLE = `body:has(nav time):has(textarea) main h1`

const OPENING = `(async () => {
  ${PAINTED}
  const press = (text) => [...document.querySelectorAll('button')].find((each) => each.textContent.startsWith(text)).click()
  await painted('${USABLE}')
  const times = {}
  for (let round = 0; round <= ${ROUNDS}; round++) {
    for (const title of ${JSON.stringify(OPENED.map(({ title }) => title))}) {
      press('New research')
      await new Promise((resolve) => setTimeout(resolve, 300))
      const started = performance.now()
      press(title)
      await painted('[data-run]:last-child article')
      if (round > 0) (times[title] ??= []).push(performance.now() - started)
    }
  }
  return times
})()`

function seedHome(): string {
  const home = scratchFolder()
  const seeder = new Seeder(home)
  for (let left = THREADS - OPENED.length; left > 0; left--) {
    seeder.now = new Date(Date.now() - left * 4 * HOUR)
    seeder.finish(seeder.ask(`Question ${left}?`).runId, draftOf(`Report number ${left}`, [`Finding ${left}.`]))
  }
  seeder.now = new Date()
  const report = longReport(1_000)
  for (const { title, runs, work } of OPENED) {
    let threadId: string | undefined
    for (let run = 0; run < runs; run++) {
      const asked = seeder.ask(`Question ${run}?`, threadId)
      seeder.finish(asked.runId, { ...report, title }, work)
      threadId = asked.threadId
    }
  }
  seeder.close()
  return home
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN
}

function compare(measure: string, values: number[], name: string, base: number[], most?: number): void {
  const target = most === undefined ? undefined : ({ of: 'ratio', most } as const)
  report([{ measure, value: median(values), unit: 'ms', baseline: { name, value: median(base) }, target }])
}

const display = await openDisplay()
try {
  const [footnote, empty] = [dirname(createNodeHost().resources), emptyApp()]
  const env = { ...display.env, FOOTNOTE_HOME: seedHome(), FOOTNOTE_SEARCH: 'none', FOOTNOTE_LOCAL_MODELS: 'off' }
  const start = (app: string, selector: string): Promise<Probed> =>
    probeWindow(app, env, `{ ${PAINTED} painted('${selector}') }`)

  // The first rounds make the profiles and fill the caches.
  const rounds: { ours: Probed; bare: Probed }[] = []
  for (let round = -2; round < ROUNDS; round++) {
    const pair = { bare: await start(empty, 'p'), ours: await start(footnote, USABLE) }
    if (round >= 0) rounds.push(pair)
  }
  const timesOf = (app: 'ours' | 'bare', figure: 'milliseconds' | 'cpuMs'): number[] =>
    rounds.map((round) => round[app][figure])
  compare(
    'Start, with 2,000 threads',
    timesOf('ours', 'milliseconds'),
    'an empty window',
    timesOf('bare', 'milliseconds'),
    1.4,
  )
  compare('The same in processor time', timesOf('ours', 'cpuMs'), 'an empty window', timesOf('bare', 'cpuMs'))

  const times = z.record(z.string(), z.array(z.number())).parse((await probeWindow(footnote, env, OPENING)).result)
  for (const { title } of OPENED.slice(1))
    compare(`Opening a thread of ${title}`, times[title] ?? [], '50 events', times['50 events'] ?? [], 3)
} finally {
  display.close()
}
