import { readdirSync, readFileSync } from 'node:fs'

const EVERY_MS = 500

/** The resident memory of a process and all its descendants, in MB. Shared pages count once for each. Linux only. */
export function memoryOfTree(pid: number): number {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024
    const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean),
    )
    return children.reduce((sum, child) => sum + memoryOfTree(Number(child)), own)
  } catch {
    // It ended while it was being measured.
    return 0
  }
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
