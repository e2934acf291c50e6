import { access, constants, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { UserError } from '@shared/errors'
import { describeFileProblem } from './file-problem'
import { moveFile } from './move-file'

/** Writes a file that the user named. A failure leaves what was at `path` as it was. */
export async function writeWhole(path: string, content: string | Uint8Array): Promise<void> {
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
  const temporary = join(dirname(target), `.footnote-${process.pid}.tmp`)
  try {
    await writeFile(temporary, content, { mode: existing?.mode })
    moveFile(temporary, target)
  } finally {
    await rm(temporary, { force: true })
  }
}
