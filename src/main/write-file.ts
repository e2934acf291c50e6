// After a crash or a failure, a file that these write is either as it was or whole.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { access, constants, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { UserError } from '@shared/errors'
import { describeFileProblem } from './file-problem'
import { moveFile } from './move-file'

/** A small file of Footnote's own, which only this user can read. */
export function writePrivateFile(path: string, content: string): void {
  const temporary = temporaryBeside(path)
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  try {
    writeFileSync(temporary, content, { mode: 0o600 })
    moveFile(temporary, path)
  } finally {
    rmSync(temporary, { force: true })
  }
}

/** A file that the user named. One that is there already keeps its permissions. */
export async function writeUserFile(path: string, content: string | Uint8Array): Promise<void> {
  try {
    await replace(path, content)
  } catch (error) {
    throw new UserError(`Could not write ${path}. ${describeFileProblem(error)}`)
  }
}

async function replace(path: string, content: string | Uint8Array): Promise<void> {
  const existing = await stat(path).catch(() => null)
  // A device or a pipe must be written to, not replaced.
  if (existing && !existing.isFile()) return writeFile(path, content)
  if (existing) await access(path, constants.W_OK)
  const target = existing ? await realpath(path) : path
  const temporary = temporaryBeside(target)
  try {
    await writeFile(temporary, content, { mode: existing?.mode })
    moveFile(temporary, target)
  } finally {
    await rm(temporary, { force: true })
  }
}

function temporaryBeside(path: string): string {
  return join(dirname(path), `.footnote-${crypto.randomUUID()}.tmp`)
}
