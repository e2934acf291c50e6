import { createHash, randomUUID, subtle } from 'node:crypto'
import { constants, createReadStream, existsSync } from 'node:fs'
import { chmod, copyFile, mkdir, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { writePrivateFile } from './files'

/** The original bytes of snapshots, named by their SHA-256. Files, since a large row would block the process. */
export class Blobs {
  constructor(private readonly folder: string) {}

  async save(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
    const blob = Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex')
    if (!existsSync(this.pathOf(blob))) await writePrivateFile(this.pathOf(blob), bytes)
    return blob
  }

  /** For a file too large to hold in memory. The copy is what is hashed, in case the original is being written. */
  async saveFile(path: string): Promise<string> {
    const partial = join(this.folder, `${randomUUID()}.partial`)
    await mkdir(this.folder, { recursive: true, mode: 0o700 })
    try {
      await copyFile(path, partial, constants.COPYFILE_FICLONE)
      await chmod(partial, 0o600)
      const blob = await digestOfFile(partial)
      await mkdir(dirname(this.pathOf(blob)), { recursive: true, mode: 0o700 })
      if (!existsSync(this.pathOf(blob))) await rename(partial, this.pathOf(blob))
      return blob
    } finally {
      await rm(partial, { force: true })
    }
  }

  pathOf(blob: string): string {
    return join(this.folder, blob.slice(0, 2), blob)
  }

  remove(blob: string): Promise<void> {
    return rm(this.pathOf(blob), { force: true })
  }
}

export async function digestOfFile(path: string): Promise<string> {
  const hash = createHash('sha256')
  await pipeline(createReadStream(path, { highWaterMark: 1024 * 1024 }), hash)
  return hash.digest('hex')
}
