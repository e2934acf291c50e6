// Fifty runs in a row in the real window: does anything grow, or stay behind?
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { millReport, startMillWeb } from '@testing/audit'
import { startScriptedModel } from '@testing/scripted-model'
import { page } from '@testing/small-world'
import { Cli } from '../e2e/support/cli'
import { openDisplay } from '../e2e/support/display'
import { FootnoteWindow } from '../e2e/support/footnote-window'
import { launchElectron } from '../e2e/support/launch'
import { type Gauges, readGauges } from './soak/gauges'
import { goHome, runsIn } from './soak/runs'
import { scratchFolder } from './support/data'
import { type Figure, noFaults, report } from './support/figures'
import { descendantsOf, helpersLeftBy, isAlive } from './support/processes'
import { studiesFolder } from './support/studies-folder'

const RUNS = Number(process.env.RUNS ?? 50)
/** By now every kind has run twice, and its code has been loaded. */
const WARM = 10
const MOST_GROWTH = 1.15
/** So that the page shows the same at both readings. */
const DELETE_THREADS = `window.footnote.call('listThreads').then(async ({ value }) => {
  for (const { threadId } of value) await window.footnote.call('deleteThread', { threadId })
})`

const [display, model, scratch] = [await openDisplay(), await startScriptedModel(), scratchFolder()]
const web = await startMillWeb({ '/naps': page('Sleep Review', 'Recall rose by 12 points after a nap.') })
const env = { ...display.env, ...model.env, ...web.env, FOOTNOTE_SEARCH: 'searxng', FOOTNOTE_LOCAL_MODELS: 'off' }
const app = await launchElectron(scratch, env, ['--disable-gpu', '--force-prefers-reduced-motion'])
const window = new FootnoteWindow(app, await app.firstWindow(), new Cli(scratch))
try {
  await window.composer.waitFor()
  const pid = await app.evaluate(() => process.pid)
  const everStarted = new Set<number>()
  const kinds = runsIn(window, await studiesFolder(12), millReport(web))
  const readings: Gauges[] = []
  let left: string[] = []
  for (let run = 1; run <= RUNS; run++) {
    await kinds[(run - 1) % kinds.length]?.()
    if (run % kinds.length === 0) console.log(`${run} runs`)
    for (const child of descendantsOf(pid)) everStarted.add(child)
    if (run !== WARM && run !== RUNS) continue
    await goHome(window)
    await window.page.evaluate(DELETE_THREADS)
    left = await helpersLeftBy(pid)
    readings.push(await readGauges(window))
  }
  await window.quit()
  await sleep(2_000)

  const [early, late] = readings
  assert.ok(early && late)
  const growth = (group: keyof Gauges, unit?: string): Figure[] =>
    Object.entries(late[group]).map(([name, value]) => ({
      measure: `After ${RUNS} runs: ${name}`,
      value,
      unit,
      baseline: { name: `after ${WARM}`, value: early[group][name] ?? 0 },
      target: { of: 'ratio', most: MOST_GROWTH },
    }))
  const figures = [...growth('megabytes', 'MB'), ...growth('counts')]
  const stayed = left.length + [...everStarted].filter(isAlive).length
  report([...figures, noFaults('Processes left when idle, or after quitting', stayed)])
  const grown = figures.filter(({ value, baseline }) => value > (baseline?.value ?? 0) * MOST_GROWTH)
  assert.deepEqual({ grown, stayed }, { grown: [], stayed: 0 })
} finally {
  await window.quit()
  await Promise.all([model.close(), web.close()])
  display.close()
}
