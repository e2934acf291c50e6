import { resolve } from 'node:path'
import { pastedSchema } from '@shared/audit/schema'
import type { Input } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import type { TaskOf } from '@shared/runs/tasks'
import { filesAfter, type Earlier, type Start } from '../../agent/start'
import { inspectPath } from '../../library/inspect-path'

/** An audit needs a text, and nothing else: what it cites may all be on the web, or nowhere. */
export async function start(usual: Start<TaskOf<'audit'>>, earlier: Earlier, { pasted }: Input<'run'>): Promise<Start> {
  const { task, added } = usual
  if (task.file === null) {
    const { error } = pastedSchema.safeParse(pasted ?? '')
    if (error) throw new UserError(error.issues[0]?.message)
    return { ...usual, pasted, needsNoSource: true }
  }
  const file = resolve(task.file)
  const { kind, problem } = await inspectPath(file)
  if (problem !== null) throw new UserError(`${file} cannot be audited. ${problem}`)
  if (kind === 'folder') throw new UserError(`${file} is a folder. Choose the file to audit.`)
  return { ...usual, ...filesAfter(earlier, [file, ...added]), task: { ...task, file }, needsNoSource: true }
}
