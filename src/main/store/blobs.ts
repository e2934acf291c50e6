import { subtle } from 'node:crypto'
import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writePrivateFile } from './files'

/** The original bytes of snapshots, named by their SHA-256. Files, since a large row would block the process. */
export class Blobs {
  constructor(private readonly folder: string) {}

  async save(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
    const blob = Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex')
    if (!existsSync(this.pathOf(blob))) await writePrivateFile(this.pathOf(blob), bytes)
    return blob
  }

  pathOf(blob: string): string {
    return join(this.folder, blob.slice(0, 2), blob)
  }

  remove(blob: string): Promise<void> {
    return rm(this.pathOf(blob), { force: true })
  }
}
