// After a crash or a failure, a file that these write is either as it was or whole.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { access, constants, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { UserError } from '@shared/errors'
import { describeFileProblem } from '../file-problem'
import { moveFile } from '../move-file'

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
    const existing = await stat(path).catch(() => null)
    // A device or a pipe must be written to, not replaced.
    if (existing && !existing.isFile()) await writeFile(path, content)
    else await replace(path, (temporary) => writeFile(temporary, content, { mode: existing?.mode }))
  } catch (error) {
    throw couldNotWrite(path, error)
  }
}

/** The same for a file too large for memory, which `make` writes. Errors that are not of the writing pass through. */
export async function makeUserFile<Result>(
  path: string,
  make: (temporary: string) => Promise<Result>,
  passes: (error: unknown) => boolean,
): Promise<Result> {
  try {
    if ((await stat(path).catch(() => null))?.isFile() === false) throw new Error('That is not a file. Name one.')
    return await replace(path, make)
  } catch (error) {
    throw passes(error) ? error : couldNotWrite(path, error)
  }
}

function couldNotWrite(path: string, error: unknown): UserError {
  return new UserError(`Could not write ${path}. ${describeFileProblem(error)}`)
}

async function replace<Result>(path: string, make: (temporary: string) => Promise<Result>): Promise<Result> {
  const exists = existsSync(path)
  if (exists) await access(path, constants.W_OK)
  const target = exists ? await realpath(path) : path
  const temporary = temporaryBeside(target)
  try {
    const result = await make(temporary)
    moveFile(temporary, target)
    return result
  } finally {
    await rm(temporary, { force: true })
  }
}

function temporaryBeside(path: string): string {
  return join(dirname(path), `.footnote-${crypto.randomUUID()}.tmp`)
}
