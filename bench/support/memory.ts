import { descendantsOf, readProc } from './processes'

const EVERY_MS = 500

/** `Rss` counts a shared page once for each process that has it, and `Pss` divides it. `Pss_Anon` leaves out files. */
export type Measure = 'Rss' | 'Pss' | 'Pss_Anon'

/** In MB. */
export function memoryOf(pid: number, measure: Measure = 'Rss'): number {
  // The first is far quicker to read.
  const [file, field] = measure === 'Rss' ? ['status', 'VmRSS'] : ['smaps_rollup', measure]
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(readProc(pid, file))?.[1] ?? 0) / 1024
}

/** Of a process and all its descendants. */
export function memoryOfTree(pid: number, measure: Measure = 'Rss'): number {
  return [pid, ...descendantsOf(pid)].reduce((sum, each) => sum + memoryOf(each, measure), 0)
}

/** `stop` returns the peak. */
export function watchMemory(): { stop(): number } {
  let peak = 0
  const sample = (): number => (peak = Math.max(peak, memoryOfTree(process.pid)))
  const timer = setInterval(sample, EVERY_MS)
  return {
    stop() {
      clearInterval(timer)
      return sample()
    },
  }
}
