import { descendantsOf, readProc } from './processes'

const EVERY_MS = 500

/** In MB. `Rss` counts a shared page once for each process that has it, and `Pss` divides it among them. */
export function memoryOf(pid: number, measure: 'Rss' | 'Pss' = 'Rss'): number {
  const listing = readProc(pid, measure === 'Rss' ? 'status' : 'smaps_rollup')
  return Number(/^(?:VmRSS|Pss):\s*(\d+)/m.exec(listing)?.[1] ?? 0) / 1024
}

/** Of a process and all its descendants. */
export function memoryOfTree(pid: number, measure: 'Rss' | 'Pss' = 'Rss'): number {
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
