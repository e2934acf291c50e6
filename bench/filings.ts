// The CPU time of making a folder of long PDFs searchable by keyword, in all processes, against pdftotext's. Linux only.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { footnote } from './support/cli'
import { scratchFolder } from './support/data'
import { report } from './support/figures'
import { readProc } from './support/processes'

const ROOT = resolve(import.meta.dirname, '..')
const TICKS_A_SECOND = 100
const folder = join(z.string().parse(process.argv.at(-1)), 'filings/files')

/** Of the processes that `work` starts and waits for, and of their own children. */
function cpuSecondsOf(work: () => void): number {
  const ticks = (): number => {
    const [user, system] = readProc(process.pid, 'stat').replace(/.*\) /, '').split(' ').slice(13)
    return Number(user) + Number(system)
  }
  const before = ticks()
  work()
  return (ticks() - before) / TICKS_A_SECOND
}

const baseline = cpuSecondsOf(() => {
  for (const name of readdirSync(folder)) {
    const { error } = spawnSync('pdftotext', [join(folder, name), '-'], { stdio: 'ignore' })
    if (error) throw new Error('Install pdftotext (Poppler) for the baseline.')
  }
})
const ours = cpuSecondsOf(() => {
  const { stdout, stderr } = footnote(ROOT, scratchFolder(), ['search', '--folder', folder, 'revenue', '--json'])
  if (!stdout.includes('.pdf')) throw new Error(`footnote search found nothing: ${stderr}`)
})
report([
  {
    measure: 'CPU time to make the filings searchable',
    value: ours,
    unit: 's',
    baseline: { name: 'pdftotext', value: baseline },
    target: { of: 'ratio', most: 2.5 },
  },
])
