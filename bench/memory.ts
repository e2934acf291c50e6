// The memory of the whole idle app, against that of an empty Electron window.
import assert from 'node:assert/strict'
import { cpSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { BOTH, Driver } from '@testing/driver'
import { startScriptedModel } from '@testing/scripted-model'
import { page } from '@testing/small-world'
import { startWebServer } from '@testing/web-server'
import { openDisplay } from '../e2e/support/display'
import { modelsFolderOf } from '../src/main/models/download'
import { createNodeHost } from '../src/main/platform/node-host'
import { scratchFolder } from './support/data'
import { report, type Figure } from './support/figures'
import { memoryOfTree, type Measure } from './support/memory'
import { helpersLeftBy } from './support/processes'
import { studiesFolder } from './support/studies-folder'
import { emptyApp, probeWindow } from './support/window-probe'

const FILES = 100
const TARGET = 1.6
/** Long enough for V8 to notice that nothing is happening, and give back what it can. */
const SETTLE_MS = 45_000

const MEASURES: [Measure, string][] = [
  ['Pss', 'PSS'],
  ['Rss', 'RSS'],
  ['Pss_Anon', 'PSS without files'],
]

const STARTED = `
  const until = async (find) => {
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 100))
    return find()
  }
  const button = (name) => until(() => [...document.querySelectorAll('button')]
    .find((each) => (each.ariaLabel ?? each.textContent).startsWith(name) && !each.disabled))
  await until(() => document.querySelector('textarea'))`

/** Starts a run, approves its brief in the window, and opens a citation. */
const RESEARCH = (request: object): string => `
  await window.footnote.call('run', ${JSON.stringify(request)})
  ;(await until(() => [...document.querySelectorAll('nav button')].find((each) => each.textContent.includes('nap')))).click()
  ;(await button('Approve')).click()
  await until(() => document.querySelector('[aria-label=Status]')?.textContent.includes('Done'))
  ;(await button('Citation 1')).click()
  await until(() => document.querySelector('aside :is(mark, canvas[data-drawn=true])'))`

const host = createNodeHost()
const [display, model] = [await openDisplay(), await startScriptedModel()]
const web = await startWebServer({ pages: { '/naps': page('Sleep Review', 'Recall rose by 12 points after a nap.') } })
const [home, otherHome, folder] = [scratchFolder(), scratchFolder(), await studiesFolder(FILES)]
const models = { FOOTNOTE_MODELS_DIR: modelsFolderOf(host) }

const { workspace } = new Driver({ home, env: models })
await workspace.call('addFolder', { folder })
await workspace.indexFolder(folder, () => undefined)
await workspace.close()
cpSync(home, otherHome, { recursive: true })

// All stay open until they have been measured together, since the system takes back pages as a process idles.
const measured = Promise.withResolvers<void>()
const quits: Promise<unknown>[] = []

/** Resolves with the app's process id once the script has ended. */
function open(app: string, dataFolder: string, script: string): Promise<number> {
  // A copy shares no page with another Electron, which would lower its PSS.
  const runtime = scratchFolder()
  cpSync(dirname(process.execPath), runtime, { recursive: true })
  const env = { ...display.env, ...model.env, ...web.env, ...models, FOOTNOTE_HOME: dataFolder }
  const { promise, resolve, reject } = Promise.withResolvers<number>()
  const whileOpen = (pid: number): Promise<void> => (resolve(pid), measured.promise)
  const executable = join(runtime, basename(process.execPath))
  quits.push(probeWindow(app, env, `(async () => { ${script} })()`, { executable, whileOpen }).catch(reject))
  return promise
}

try {
  const footnote = dirname(host.resources)
  const question = 'How much did recall rise after a nap?'
  const request = { threadId: null, question, folder, files: [], skipClarifying: true, depth: 'standard', reach: BOTH }
  const empty = await open(emptyApp(), home, '')
  const started = await open(footnote, home, STARTED)
  const used = await open(footnote, otherHome, STARTED + RESEARCH(request))
  await sleep(SETTLE_MS)
  assert.deepEqual([...(await helpersLeftBy(used)), ...(await helpersLeftBy(started))], [], 'A helper never ended.')

  const figures = Object.entries({ 'after start': started, 'after a run': used }).flatMap(([state, pid]) =>
    MEASURES.map(([measure, name]): Figure => ({
      measure: `Idle ${state}, ${name}`,
      value: memoryOfTree(pid, measure),
      unit: 'MB',
      baseline: { name: 'an empty window', value: memoryOfTree(empty, measure) },
      target: measure === 'Pss_Anon' ? undefined : { of: 'ratio', most: TARGET },
    })),
  )
  report(figures)
  const over = figures.filter(({ value, baseline, target }) => target && value > (baseline?.value ?? 0) * TARGET)
  assert.deepEqual(over, [])
} finally {
  measured.resolve()
  await Promise.all([...quits, model.close(), web.close()])
  display.close()
}
