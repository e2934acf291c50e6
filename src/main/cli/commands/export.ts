import { access, constants, realpath, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { UserError } from '@shared/errors'
import type { Input } from '@shared/ipc'
import { EXIT, type ExitStatus } from '../exit'
import { describeFileProblem } from '../file-problem'
import { findLatestRun } from '../find-thread'
import { type JsonOption, printJson, tell } from '../output'
import { withWorkspace } from '../with-workspace'

interface Options extends JsonOption {
  format: Input<'exportReport'>['format']
  out: string
}

export function run(thread: string, { format, out, json }: Options): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const { threadId, runId } = await findLatestRun(workspace, thread)
    const { content } = await workspace.call('exportReport', { runId, format })
    await writeWhole(out, content).catch((error: unknown) => {
      throw new UserError(`Could not write ${out}. ${describeFileProblem(error)}`)
    })
    if (json) await printJson({ threadId, format, out })
    else tell(`Wrote ${out}`)
    return EXIT.done
  })
}

/** A failure leaves what was at `path` as it was. */
async function writeWhole(path: string, content: string): Promise<void> {
  const existing = await stat(path).catch(() => null)
  // A device or a pipe must be written to, not replaced.
  if (existing && !existing.isFile()) return writeFile(path, content)
  if (existing) await access(path, constants.W_OK)
  const target = existing ? await realpath(path) : path
  const temporary = join(dirname(target), `.footnote-${process.pid}.tmp`)
  try {
    await writeFile(temporary, content, { mode: existing?.mode })
    await rename(temporary, target)
  } finally {
    await rm(temporary, { force: true })
  }
}
