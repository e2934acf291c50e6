import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, rmSync, statfsSync, statSync, writeFileSync } from 'node:fs'
import { access, chmod, constants, open, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import stubborn from 'stubborn-fs'
import { codeOf, messageOf, UserError } from '@shared/errors'

// After a crash or a failure, a file written here is either unchanged or complete. The packages `atomically` and
// `write-file-atomic` cannot promise that: on a disk that fills they take a short write for a whole one.

/** A small file of Footnote's own, which only this user can read. With `flush` it outlasts a power cut. */
export function writePrivateFile(path: string, content: string, { flush = false } = {}): void {
  const temporary = temporaryBeside(path)
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  try {
    writeFileSync(temporary, content, { mode: 0o600, flush })
    moveFile(temporary, path)
  } finally {
    rmSync(temporary, { force: true })
  }
}

/** A file that the user named. One that is there already keeps its permissions. */
export async function writeUserFile(path: string, content: string | Uint8Array): Promise<void> {
  const existing = await stat(path).catch(() => null)
  // A device or a pipe must be written to, not replaced.
  if (existing?.isFile() === false) return writeFile(path, content).catch((error: unknown) => failToWrite(path, error))
  await makeUserFile(path, async (temporary) => {
    await writeFile(temporary, content, { mode: existing?.mode, flush: true })
    // The umask has narrowed the mode. Some drives have no permissions to set.
    if (existing) await chmod(temporary, existing.mode).catch(() => undefined)
  })
}

/** The same for a file that `make` writes. An error that `passes` is not of the writing, and is thrown as it is. */
export async function makeUserFile<Result>(
  path: string,
  make: (temporary: string) => Promise<Result>,
  passes?: (error: unknown) => boolean,
): Promise<Result> {
  const existing = await stat(path).catch(() => null)
  const target = await realpath(path).catch(() => path)
  const temporary = temporaryBeside(target)
  try {
    if (existing?.isFile() === false) throw new Error('That is not a file. Name one.')
    if (existing) await access(path, constants.W_OK)
    const result = await make(temporary)
    moveFile(temporary, target)
    return result
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined)
    if (passes?.(error)) throw error
    return failToWrite(path, error)
  }
}

function failToWrite(path: string, error: unknown): never {
  throw new UserError(`Could not write ${path}. ${describeFileProblem(error)}`)
}

function temporaryBeside(path: string): string {
  return join(dirname(path), `.footnote-${crypto.randomUUID()}.tmp`)
}

/** Tries for a while: Windows refuses to move a file that is open, and virus scanners open each new one for a moment. */
export function moveFile(from: string, to: string): void {
  stubborn.retry.renameSync({ timeout: 600 })(from, to)
}

/** Zero for a file that is not there. */
export function sizeOf(path: string): number {
  return existsSync(path) ? (statSync(path, { throwIfNoEntry: false })?.size ?? 0) : 0
}

/** Infinity where the disk does not say, as some network drives do not. */
export function freeBytes(folder: string): number {
  try {
    const { bavail, bsize, blocks } = statfsSync(folder)
    return blocks === 0 ? Infinity : bavail * bsize
  } catch {
    return Infinity
  }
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
