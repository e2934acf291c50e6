import { stat } from 'node:fs/promises'
import type { Original } from '@shared/library'
import { digestOfFile } from '../file-digest'
import type { Blobs } from '../store/blobs'
import type { Database } from '../store/database'
import { pathsWithBlob } from '../store/folder-files'

/** Compares what is at `path` now with the bytes that were saved from there. */
export async function findOriginal(db: Database, blobs: Blobs, path: string, blob: string): Promise<Original> {
  const sizeOf = (file: string): Promise<number | null> =>
    stat(file).then(
      (stats) => (stats.isFile() ? stats.size : null),
      () => null,
    )
  const savedSize = await sizeOf(blobs.pathOf(blob))
  const isSame = async (file: string): Promise<boolean> =>
    (await sizeOf(file)) === savedSize && (await digestOfFile(file).catch(() => null)) === blob

  if ((await sizeOf(path)) !== null) return { state: (await isSame(path)) ? 'same' : 'changed' }
  for (const to of pathsWithBlob(db, blob)) if (await isSame(to)) return { state: 'moved', to }
  return { state: 'gone' }
}
