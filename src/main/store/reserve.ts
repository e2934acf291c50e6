// Deleting from the database writes to its log, and even reading it makes a small file. So that both work on a full
// disk, some space is set aside beforehand.
import { randomBytes } from 'node:crypto'
import { appendFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { freeBytes, sizeOf } from '../platform/files'

export const RESERVE_BYTES = 8 * 2 ** 20

/** Reserves no more space than would remain free. */
export function fillReserve(folder: string): void {
  const path = join(folder, 'reserve')
  try {
    const size = sizeOf(path)
    const missing = Math.floor(Math.min(RESERVE_BYTES, (freeBytes(folder) + size) / 2)) - size
    // Random, since a disk that compresses would set nothing aside for zeros.
    if (missing > 0) appendFileSync(path, randomBytes(missing), { mode: 0o600 })
  } catch {
    // Whatever next needs to write says what is wrong.
  }
}

export function releaseReserve(folder: string, bytes: number = RESERVE_BYTES): void {
  const path = join(folder, 'reserve')
  const size = sizeOf(path)
  if (size > 0) truncateSync(path, Math.max(0, size - bytes))
}
