import { randomUUID } from 'node:crypto'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { moveFile } from '../move-file'

/** After a crash the file is either as it was or whole. Only this user can read it. */
export async function writePrivateFile(path: string, content: Uint8Array | string): Promise<void> {
  const partial = `${path}.${randomUUID()}.partial`
  await mkdir(dirname(path), { recursive: true, mode: 0o700 })
  try {
    await writeFile(partial, content, { mode: 0o600 })
    moveFile(partial, path)
  } finally {
    await rm(partial, { force: true })
  }
}
