import { existsSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import type { Original } from '@shared/contract/library'
import { digestOfFile } from '../../platform/files'
import { bytesOfPath } from '../../platform/paths'
import { isUnwritable, write, type Database } from '../../store/database'
import type { Blobs } from '../../store/library/blobs'
import { isBlobUsed } from '../../store/library/erase'
import { pathsWithBlob } from '../../store/library/folders'
import { pathsReadAs } from '../../store/runs/sources'

/** Compares what is at `path` now with the bytes that were saved from there. */
export async function findOriginal(db: Database, blobs: Blobs, path: string, blob: string): Promise<Original> {
  const sizeOf = async (file: string): Promise<number | null> =>
    stat(await bytesOfPath(file)).then(
      (stats) => (stats.isFile() ? stats.size : null),
      () => null,
    )
  const savedSize = await blobs.sizeOf(blob)
  const isSame = async (file: string): Promise<boolean> => {
    const size = await sizeOf(file)
    if (size === null || size !== (savedSize ?? size)) return false
    return (await digestOfFile(await bytesOfPath(file)).catch(() => null)) === blob
  }

  if ((await sizeOf(path)) !== null) return { state: (await isSame(path)) ? 'same' : 'changed' }
  for (const to of pathsWithBlob(db, blob)) if (await isSame(to)) return { state: 'moved', to }
  return { state: 'gone' }
}

/** The path of a saved copy. One that is missing is made again from any file that still has its bytes; null if none has. */
export async function recoverCopy(db: Database, blobs: Blobs, blob: string): Promise<string | null> {
  if (existsSync(blobs.pathOf(blob))) return blobs.pathOf(blob)
  for (const candidate of new Set([
    ...blobs.pathsSetAside(blob),
    ...pathsWithBlob(db, blob),
    ...pathsReadAs(db, blob),
  ])) {
    const path = await bytesOfPath(candidate)
    if (!(await stat(path).catch(() => null))?.isFile() || (await digestOfFile(path).catch(() => null)) !== blob)
      continue
    try {
      await blobs.withCopy({ path }, async (copy) =>
        write(db, () => {
          if (isBlobUsed(db, copy.blob)) blobs.keep(copy)
        }),
      )
    } catch (error) {
      // Where nothing can be written, the file itself will do for now.
      if (isUnwritable(error) && typeof path === 'string') return path
      throw error
    }
    if (existsSync(blobs.pathOf(blob))) return blobs.pathOf(blob)
  }
  return null
}
