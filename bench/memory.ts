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
import { modelsFolderOf } from '../src/main/models/model-files'
import { createNodeHost } from '../src/main/node-host'
import { scratchFolder } from './support/data'
import { type Figure, report } from './support/figures'
import { memoryOf, memoryOfTree } from './support/memory'
import { descendantsOf, helpersLeftBy, kindOf } from './support/processes'
import { studiesFolder } from './support/studies-folder'
import { emptyApp, probeWindow } from './support/window-probe'

const FILES = 100
const TARGET = 1.6
/** Long enough for V8 to notice that nothing is happening, and give back what it can. */
const SETTLE_MS = 45_000

const HELPERS = `
  const until = async (find) => {
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 100))
    return find()
  }
  const button = (name) => until(() => [...document.querySelectorAll('button')]
    .find((each) => (each.ariaLabel ?? each.textContent).startsWith(name) && !each.disabled))
  const composer = await until(() => document.querySelector('textarea'))`

/** Researches the folder and the web again from the thread that is there, and opens a citation. */
const RESEARCH = (request: object): string => `
  await window.footnote.call('run', ${JSON.stringify(request)})
  ;(await until(() => [...document.querySelectorAll('nav button')].find((each) => each.textContent.includes('nap')))).click()
  ;(await button('Approve')).click()
  await until(() => document.querySelector('article[aria-busy=false]'))
  ;(await button('Citation 1')).click()
  await until(() => document.querySelector('aside :is(mark, img)'))`

const host = createNodeHost()
const [display, model] = [await openDisplay(), await startScriptedModel()]
const web = await startWebServer({ pages: { '/naps': page('Sleep Review', 'Recall rose by 12 points after a nap.') } })
const [home, folder] = [scratchFolder(), await studiesFolder(FILES)]
const models = { FOOTNOTE_MODELS_DIR: modelsFolderOf(host) }
const env = { ...display.env, ...model.env, ...web.env, ...models, FOOTNOTE_HOME: home }

const { workspace } = new Driver({ home, env: models })
await workspace.call('addFolder', { folder })
await workspace.indexFolder(folder, () => undefined)
await workspace.close()

// A copy shares no page with this process or any other Electron, which would shrink the PSS of each app unevenly.
const runtime = scratchFolder()
cpSync(dirname(process.execPath), runtime, { recursive: true })
const executable = join(runtime, basename(process.execPath))

async function idleMemoryOf(name: string, app: string, script: string): Promise<Record<'Pss' | 'Rss', number>> {
  const memory = { Pss: 0, Rss: 0 }
  async function whileOpen(pid: number): Promise<void> {
    await sleep(SETTLE_MS)
    assert.deepEqual(await helpersLeftBy(pid), [], 'A helper process never ended.')
    Object.assign(memory, { Pss: memoryOfTree(pid, 'Pss'), Rss: memoryOfTree(pid, 'Rss') })
    const parts = [pid, ...descendantsOf(pid)].map((each) => `${kindOf(each)} ${memoryOf(each, 'Pss').toFixed(0)}`)
    console.log(`${name}, PSS in MB: ${parts.join(', ')}`)
  }
  await probeWindow(app, env, `(async () => { ${script} })()`, { executable, whileOpen })
  return memory
}

try {
  const footnote = dirname(host.resources)
  const question = 'How much did recall rise after a nap?'
  const request = { threadId: null, question, folder, files: [], skipClarifying: true, depth: 'standard', reach: BOTH }
  const empty = await idleMemoryOf('An empty window', emptyApp(), '')
  const states = {
    'after start': await idleMemoryOf('After start', footnote, HELPERS),
    'after a run': await idleMemoryOf('After a run', footnote, HELPERS + RESEARCH(request)),
  }
  const figures = Object.entries(states).flatMap(([state, memory]) =>
    (['Pss', 'Rss'] as const).map((measure): Figure => ({
      measure: `Idle ${state}, ${measure.toUpperCase()} of all processes`,
      value: memory[measure],
      unit: 'MB',
      baseline: { name: 'an empty window', value: empty[measure] },
      target: { of: 'ratio', most: TARGET },
    })),
  )
  report(figures)
  const over = figures.filter(({ value, baseline }) => value > (baseline?.value ?? 0) * TARGET)
  assert.deepEqual(over, [])
} finally {
  await Promise.all([model.close(), web.close()])
  display.close()
}
