import { renameSync } from 'node:fs'
import { codeOf } from '@shared/errors'

const PAUSES_MS = [10, 20, 40, 80, 160, 320]
const HELD: (string | null)[] = ['EPERM', 'EACCES', 'EBUSY']

/** Windows refuses to move a file that is open, and virus scanners open each new one for a moment. */
export function moveFile(
  from: string,
  to: string,
  platform: NodeJS.Platform = process.platform,
  rename: (from: string, to: string) => void = renameSync,
): void {
  for (const pauseMs of platform === 'win32' ? PAUSES_MS : []) {
    try {
      return rename(from, to)
    } catch (error) {
      if (!HELD.includes(codeOf(error))) throw error
      // It blocks, since some moves are part of a database transaction.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs)
    }
  }
  rename(from, to)
}
