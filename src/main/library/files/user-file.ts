import { hash } from 'node:crypto'
import type { Stats } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname, relative, sep } from 'node:path'
import { readHead, SCREENED_BYTES } from '../../documents/bytes/identify'
import { digestOfFile } from '../../platform/files'
import { bytesOfPath } from '../../platform/paths'
import { ZipError } from './file-problems'
import { isNamedZip, membersOf } from './zip-folder'

/** What is at one of the user's paths. A path may lead into a zip, as `bundle.zip/a.pdf` does. */
export interface UserFile {
  /** The zip that holds it, if any. */
  zip: string | null
  /** Those of that zip, or else its own. */
  stats: Stats
  size: number
  /** At least its first `SCREENED_BYTES`. */
  start(): Promise<Uint8Array>
  /** Its bytes, or the file to copy them from. */
  load(): Promise<Uint8Array<ArrayBuffer> | { path: string | Buffer }>
  digest(): Promise<string>
}

/** Reads none of its bytes yet. Rejects as `stat` does, or with a `ZipError`. */
export async function findUserFile(path: string): Promise<UserFile> {
  const zip = await zipAround(path)
  const onDisk = await bytesOfPath(zip ?? path)
  const stats = await stat(onDisk)
  if (zip === null) {
    const start: UserFile['start'] = () => readHead(onDisk, Math.min(stats.size + 1, SCREENED_BYTES))
    const load: UserFile['load'] = () => Promise.resolve({ path: onDisk })
    return { zip, stats, size: stats.size, start, load, digest: () => digestOfFile(onDisk) }
  }
  const member = (await membersOf(zip))?.get(relative(zip, path).split(sep).join('/'))
  if (!member) throw new ZipError('The zip archive has no such file. Check the path, or add the whole archive.')
  if (member.problem !== null) throw new ZipError(member.problem)
  let bytes: Promise<Uint8Array<ArrayBuffer>> | undefined
  const load = (): Promise<Uint8Array<ArrayBuffer>> => (bytes ??= member.read())
  const digest: UserFile['digest'] = async () => hash('sha256', await load())
  return { zip, stats, size: member.size, start: load, load, digest }
}

/** The zip file on the disk that `path` leads into, or null. */
export async function zipAround(path: string): Promise<string | null> {
  const parent = dirname(path)
  if (parent === path) return null
  const stats = isNamedZip(parent) ? await stat(await bytesOfPath(parent)).catch(() => null) : null
  return stats?.isFile() ? parent : zipAround(parent)
}
