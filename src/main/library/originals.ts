import { stat } from 'node:fs/promises'
import type { Original } from '@shared/library'
import { digestOfFile } from '../file-digest'
import { bytesOfPath } from '../path-bytes'
import type { Blobs } from '../store/blobs'
import type { Database } from '../store/database'
import { pathsWithBlob } from '../store/folder-files'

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
