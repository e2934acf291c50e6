// Five runs at once over a folder that is being indexed, while its files change, helpers are killed and the clock jumps.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { millReport, startMillWeb } from '@testing/audit'
import { Driver } from '@testing/driver'
import { startScriptedModel } from '@testing/scripted-model'
import { page } from '@testing/small-world'
import { modelsFolderOf } from '../src/main/models/download'
import { createNodeHost } from '../src/main/platform/node-host'
import { faultsOfDatabase, faultsOfIndex, faultsOfRun } from './stress/checks'
import { takeOverClock } from './stress/clock'
import { lanesOf, type Ended } from './stress/lanes'
import { ShiftingFolder } from './stress/shifting-folder'
import { scratchFolder } from './support/data'
import { noFaults, report } from './support/figures'
import { descendantsOf, kindOf, slowdown } from './support/processes'
import { seededRandom } from './support/random'

const FILES = Number(process.env.FILES ?? 2_500)
const SEED = Number(process.env.SEED ?? 1)
const LEAST_KILLS = 3
const DAY_MS = 24 * 3_600_000

const dice = (stream: number): ((below: number) => number) => seededRandom(SEED * 7_919 + stream * 104_729)
const real = createNodeHost()
const setClockOff = takeOverClock()
const shifting = new ShiftingFolder(dice(1))
await shifting.fill(FILES)

const modelDice = dice(2)
const model = await startScriptedModel(async ({ role, turn }) => {
  model.requests.length = 0
  await sleep(modelDice(300))
  if (modelDice(30) === 0)
    return { error: { status: 429, body: { error: { message: 'Slow down.' } }, headers: { 'retry-after': '1' } } }
  const timetable = { name: 'ferries__timetable', args: { route: 'Skerry' } }
  return role === 'ask' && turn === 0 ? { tools: [timetable] } : undefined
})
const web = await startMillWeb({ '/naps': page('Sleep Review', 'Recall rose by 12 points after a nap.') })
const home = scratchFolder()
const env = { ...model.env, ...web.env, FOOTNOTE_SEARCH: 'searxng', FOOTNOTE_MODELS_DIR: modelsFolderOf(real) }
const driver = new Driver({ home, env })
const { workspace } = driver

const program = join(import.meta.dirname, '..', 'testing', 'mcp-server.ts')
const ferries = { command: process.execPath, args: [program, scratchFolder()], env: { ELECTRON_RUN_AS_NODE: '1' } }
await workspace.call('addMcpServers', { json: JSON.stringify({ ferries }) })
await workspace.call('checkMcpServer', { server: 'ferries' })
await workspace.call('setMcpTool', { server: 'ferries', tool: 'timetable', use: 'unasked' })

// The local models take part where they have been downloaded.
const tinyModel = join(env.FOOTNOTE_MODELS_DIR, 'test', 'SmolLM2-360M-Instruct-Q8_0.gguf')
const { models } = await workspace.call('getSearchModels', undefined)
const victims = [
  'parser',
  'filesystem-server',
  'mcp-server',
  ...(models.every(({ state }) => state === 'ready') ? ['encoder'] : []),
  ...(existsSync(tinyModel) ? ['inference'] : []),
]
const kills = new Map(victims.map((kind) => [kind, 0]))
const runs: Ended[] = []
let [isRaging, jumps] = [true, 0]

async function whileRaging(restMs: () => number, act: () => unknown): Promise<void> {
  do {
    await act()
    await sleep(restMs())
  } while (isRaging)
}

function killOne(kind: string): void {
  const pid = descendantsOf(process.pid).find((child) => kindOf(child) === kind)
  if (pid !== undefined && process.kill(pid, 'SIGKILL')) kills.set(kind, (kills.get(kind) ?? 0) + 1)
}

async function untilFolder(isReached: (status: { activity: string }) => boolean): Promise<void> {
  while (!(await workspace.call('listFolders', undefined)).every(isReached)) await sleep(500)
}

async function tellOfProgress(): Promise<void> {
  const [status] = await workspace.call('listFolders', undefined)
  console.log(`${status?.files.done} files read, ${runs.length} reports: ${status?.problem ?? status?.activity}`)
}

async function rageUntilRead(): Promise<void> {
  await sleep(5_000)
  await untilFolder(({ activity }) => activity === 'embedding' || activity === 'idle')
  while (Math.min(...kills.values()) < LEAST_KILLS) await sleep(500)
  isRaging = false
}

const askTinyModel = (): Promise<{ ok: boolean }> =>
  workspace.call('testModel', { provider: 'builtin', model: tinyModel })
const [moment, days] = [dice(3), dice(4)]
const startedAt = performance.now()
workspace.watchLibrary(() => void workspace.call('listFiles', { folder: shifting.path }).catch(() => undefined))
await workspace.call('addFolder', { folder: shifting.path })
await Promise.all([
  rageUntilRead(),
  whileRaging(() => 20_000, tellOfProgress),
  ...lanesOf(driver, shifting, millReport(web)).map((lane) =>
    whileRaging(
      () => 1_000,
      async () => runs.push(...(await lane())),
    ),
  ),
  ...victims.map((kind) =>
    whileRaging(
      // A helper that is always killed before it has started can do nothing.
      () => (500 + moment(12_000)) * Math.sqrt(slowdown()),
      () => killOne(kind),
    ),
  ),
  whileRaging(
    () => moment(800) * slowdown(),
    () => shifting.change(),
  ),
  whileRaging(
    () => moment(4_000),
    () => (jumps++, setClockOff((days(21) - 10) * DAY_MS)),
  ),
  kills.has('inference') && whileRaging(() => 15_000, askTinyModel),
])

// Long enough for the watcher to have reported the last change.
await sleep(4_000)
// An encoder that was killed twice in a row is resting.
const isResting = async (): Promise<boolean> =>
  (await workspace.call('getSearchModels', undefined)).models.some(({ state }) => state === 'failed')
for (let waited = 0; waited < 250 && (await isResting()); waited++) await sleep(1_000)
await untilFolder(({ activity }) => activity === 'idle')
const seconds = (performance.now() - startedAt) / 1000
const faults = await Array.fromAsync(faultsOfIndex(workspace, shifting))
for (const run of runs) faults.push(...(await Array.fromAsync(faultsOfRun(workspace, shifting, run))))
if (kills.has('inference') && !(await askTinyModel()).ok) faults.push('The built-in model no longer answers')
if ((await workspace.call('checkMcpServer', { server: 'ferries' })).status !== 'ready')
  faults.push('The MCP server no longer starts')

await Promise.all([workspace.close(), model.close(), web.close()])
faults.push(...faultsOfDatabase(home), ...descendantsOf(process.pid).map((pid) => `A ${kindOf(pid)} was left behind`))

const stops = runs.flatMap((run) => run.stops)
const quotes = runs.flatMap((run) => run.report.citations).length
const kinds = Object.entries(Object.groupBy(runs, ({ task }) => task.kind)).map(
  ([kind, all]) => `${all.length} ${kind}`,
)
console.log(
  `Seed ${SEED}: ${FILES} files, ${shifting.changes} changes, ${jumps} jumps of the clock, ${seconds.toFixed(0)} s`,
)
console.log(`Killed: ${[...kills].map(([kind, count]) => `${count} ${kind}`).join(', ')}`)
console.log(`Reports: ${kinds.join(', ')}, with ${quotes} quotes. Resumed after ${stops.length} stops.`, ...stops)
assert.ok(quotes > 0, 'Nothing was cited, so nothing was checked.')
report([noFaults(`Faults in five runs at once over ${FILES} changing files`, faults.length)])
assert.ok(faults.length === 0, faults.join('\n'))
