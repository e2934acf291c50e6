import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { codeOf, messageOf } from '@shared/errors'

const MAGIC = 'GGUF'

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
