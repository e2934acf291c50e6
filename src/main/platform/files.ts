import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { access, constants, open, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { codeOf, messageOf, UserError } from '@shared/errors'

// After a crash or a failure, a file written by `writePrivateFile` or `writeUserFile` is either unchanged or complete.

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

const PAUSES_MS = [10, 20, 40, 80, 160, 320]
const HELD: (string | null)[] = ['EPERM', 'EACCES', 'EBUSY']

/** Windows refuses to move a file that is open, and virus scanners open each new one for a moment. */
export function moveFile(
  from: string,
  to: string,
  platform: NodeJS.Platform = process.platform,
  rename: (from: string, to: string) => void = renameSync,
): void {
  for (const pauseMs of platform === 'win32' ? PAUSES_MS : []) {
    try {
      return rename(from, to)
    } catch (error) {
      if (!HELD.includes(codeOf(error))) throw error
      // It blocks, since some moves are part of a database transaction.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs)
    }
  }
  rename(from, to)
}

const MOST_BYTES_A_READ = 2 ** 20

/** A file's SHA-256, in hex. */
export async function digestOfFile(path: string | Buffer, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256')
  const file = await open(path)
  try {
    // A stream would take a new buffer for each read, and over a folder that keeps the garbage collector busy.
    const buffer = Buffer.allocUnsafe(Math.min((await file.stat()).size + 1, MOST_BYTES_A_READ))
    for (;;) {
      signal?.throwIfAborted()
      const { bytesRead } = await file.read(buffer)
      if (bytesRead === 0) return hash.digest('hex')
      hash.update(buffer.subarray(0, bytesRead))
    }
  } finally {
    await file.close()
  }
}

const PROBLEMS: Record<string, string> = {
  ENOENT: 'There is no such file or folder. Check the path.',
  ENOTDIR: 'Part of that path is a file, not a folder. Check the path.',
  EISDIR: 'That is a folder. Name a file.',
  EACCES: 'Permission was denied. Change its permissions, or choose another path.',
  // Also what Windows says of a file that is open in Word.
  EPERM: 'Permission was denied. Close it in any other program, change its permissions, or choose another path.',
  EBUSY: 'Another program has it open. Close it there, or choose another path.',
  EROFS: 'That disk is read-only. Choose another path.',
  ENOSPC: 'The disk is full. Free some space, or choose another disk.',
  SQLITE_FULL: 'The disk is full. Free some space, or choose another disk.',
  ENAMETOOLONG: 'The name is too long. Choose a shorter one.',
}

export function describeFileProblem(error: unknown): string {
  return PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error)
}
