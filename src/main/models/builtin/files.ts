import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { codeOf, messageOf } from '@shared/errors'
import type { Host } from '../../host'

const MAGIC = 'GGUF'

export function modelsFolderOf({ env, home }: Pick<Host, 'env' | 'home'>): string {
  return env.FOOTNOTE_MODELS_DIR ? absolute(env.FOOTNOTE_MODELS_DIR) : join(home, 'models')
}

export function absolute(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, homedir))
}

/** Where a file grows until its checksum has been verified. */
export function partOf(path: string): string {
  return `${path}.part`
}

/** Zero for a file that is not there. */
export function sizeOf(path: string): number {
  try {
    return statSync(path).size
  } catch {
    return 0
  }
}

/** Null if the file starts as a GGUF file does. */
export function problemWithFile(path: string): string | null {
  try {
    if (statSync(path).isFile() && startOf(path) === MAGIC) return null
    return `${path} is not a GGUF file. Choose a chat model whose name ends in .gguf.`
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return `There is no model file at ${path}. Choose it again in Settings.`
    return `${path} could not be read (${messageOf(error)}). Fix its permissions, or choose another file.`
  }
}

function startOf(path: string): string {
  const start = Buffer.alloc(MAGIC.length)
  const descriptor = openSync(path, 'r')
  try {
    readSync(descriptor, start)
    return start.toString('latin1')
  } finally {
    closeSync(descriptor)
  }
}
