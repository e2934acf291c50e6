// How indexing scales, what it costs the window's process, and what a restart does.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { Driver } from '@testing/driver'
import { makePdf } from '@testing/pdf'
import type { Helper } from '../src/main/platform/host'
import { createNodeHost } from '../src/main/platform/node-host'
import { readLines, scratchFolder } from './support/data'
import { noFaults, report } from './support/figures'
import { watchMemory } from './support/memory'

const [data = ''] = process.argv.slice(2)
const SIZES = (process.env.FILES ?? '500,5000').split(',').map(Number)
const papers = readLines(join(data, 'scifact/corpus.jsonl'), z.object({ title: z.string(), text: z.string() }))

/** An abstract a file, a hundred to a directory: of every ten, one PDF, one web page, two Markdown and six plain. */
async function makeLibrary(count: number): Promise<string> {
  const folder = scratchFolder()
  for (const [index, { title, text }] of papers.slice(0, count).entries()) {
    const stem = join(folder, `${Math.floor(index / 100)}`, `${index}`)
    mkdirSync(join(stem, '..'), { recursive: true })
    if (index % 10 === 0) writeFileSync(`${stem}.pdf`, await makePdf([text.replace(/[^ -~]/g, '')]))
    else if (index % 10 === 1) writeFileSync(`${stem}.html`, `<!doctype html><p>${text.replaceAll('<', '&lt;')}</p>`)
    else if (index % 10 < 4) writeFileSync(`${stem}.md`, `# ${title}\n\n${text}\n`)
    else writeFileSync(`${stem}.txt`, `${title}\n\n${text}\n`)
  }
  return folder
}

/** As the window does it: watched, and listing every file at each piece of news. */
async function index(home: string, folder: string): Promise<Record<string, number>> {
  const real = createNodeHost()
  const forks: Helper[] = []
  const fork = (helper: Helper): ReturnType<typeof real.fork> => (forks.push(helper), real.fork(helper))
  const { FOOTNOTE_LOCAL_MODELS, FOOTNOTE_MODELS_DIR } = real.env
  const env = { FOOTNOTE_LOCAL_MODELS, FOOTNOTE_MODELS_DIR }
  const { workspace } = new Driver({ home, fork, env, fetch: real.fetch })
  const delay = monitorEventLoopDelay({ resolution: 5 })
  const memory = watchMemory()
  const startedAt = performance.now()
  const seconds = (): number => (performance.now() - startedAt) / 1000
  delay.enable()
  workspace.watchLibrary(() => void workspace.call('listFiles', { folder }).catch(() => undefined))
  await workspace.call('addFolder', { folder })

  let searchable: number | undefined
  for (;;) {
    await sleep(250)
    const [status] = await workspace.call('listFolders', undefined)
    if (status?.problem) throw new Error(status.problem)
    if (status?.activity === 'embedding' || status?.activity === 'idle') searchable ??= seconds()
    if (status?.activity === 'idle') break
  }
  delay.disable()
  const result = {
    'searchable, s': searchable ?? 0,
    'finished, s': seconds(),
    'peak of all processes, MB': memory.stop(),
    'event-loop delay p99, ms': delay.percentile(99) / 1e6,
    'longest delay, ms': delay.max / 1e6,
    'parsers started': forks.filter((helper) => helper === 'parser').length,
  }
  await workspace.close()
  return Object.fromEntries(Object.entries(result).map(([name, value]) => [name, Number(value.toFixed(1))]))
}

const rows: Record<string, Record<string, number>> = {}
for (const size of SIZES) {
  const [home, folder] = [scratchFolder(), await makeLibrary(size)]
  rows[`${size} files`] = await index(home, folder)
  rows[`${size} files, restarted`] = await index(home, folder)
}
console.table(rows)
const [fewest, most] = [SIZES[0], SIZES.at(-1)]
const figureOf = (name: string, row: string = `${most} files`): number => rows[row]?.[name] ?? NaN
report([
  {
    measure: `Indexing ${most} files`,
    value: figureOf('finished, s'),
    unit: 's',
    baseline: { name: `${fewest} files`, value: figureOf('finished, s', `${fewest} files`) },
    target: { of: 'ratio', most: 12 },
  },
  {
    measure: 'Peak memory',
    value: figureOf('peak of all processes, MB'),
    unit: 'MB',
    baseline: { name: `${fewest} files`, value: figureOf('peak of all processes, MB', `${fewest} files`) },
    target: { of: 'value', most: 980 },
  },
  {
    measure: 'Event-loop delay, p99',
    value: figureOf('event-loop delay p99, ms'),
    unit: 'ms',
    baseline: { name: `${fewest} files`, value: figureOf('event-loop delay p99, ms', `${fewest} files`) },
    target: { of: 'value', most: 50 },
  },
  noFaults('Parsers started after a restart', figureOf('parsers started', `${most} files, restarted`)),
])
