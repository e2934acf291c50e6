import { readdirSync, readFileSync } from 'node:fs'
import { availableParallelism, loadavg } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'

/** No helper waits for work longer than five minutes. */
const LONGEST_IDLE_MS = 6 * 60_000

/** A file of /proc, so Linux only. Empty once the process has ended. */
export function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}

export function descendantsOf(pid: number): number[] {
  const children = listProc(pid, 'task').flatMap((task) => readProc(pid, `task/${task}/children`).match(/\d+/g) ?? [])
  return children.map(Number).flatMap((child) => [child, ...descendantsOf(child)])
}

/** The name of a Node process's script, such as "parser". Null for Chromium's own processes. */
export function kindOf(pid: number): string | null {
  return /([\w-]+)\.[jt]s\0/.exec(readProc(pid, 'cmdline'))?.[1] ?? null
}

export function isAlive(pid: number): boolean {
  return readProc(pid, 'cmdline') !== ''
}

export function countDescriptors(pid: number): number {
  return listProc(pid, 'fd').length
}

function listProc(pid: number, name: string): string[] {
  try {
    return readdirSync(`/proc/${pid}/${name}`)
  } catch {
    return []
  }
}

/** Waits for an app's Node processes to end by themselves, and returns the kinds of any that have not. */
export async function helpersLeftBy(pid: number): Promise<string[]> {
  const deadline = performance.now() + LONGEST_IDLE_MS
  for (;;) {
    const helpers = descendantsOf(pid).flatMap((child) => kindOf(child) ?? [])
    if (helpers.length === 0 || performance.now() > deadline) return helpers
    await sleep(1_000)
  }
}

/** How many times longer than usual things take, because of whatever else the machine is doing. */
export function slowdown(): number {
  return Math.max(1, (loadavg()[0] ?? 0) / availableParallelism())
}
