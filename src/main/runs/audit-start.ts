import { resolve } from 'node:path'
import { pastedSchema } from '@shared/audit/schema'
import { UserError } from '@shared/errors'
import type { Input } from '@shared/ipc'
import { inspectPath } from '../library/inspect-path'

type Request = Input<'run'>

/** An audit needs a text, and nothing else: what it cites may all be on the web, or nowhere. */
export async function admitAudit(request: Request): Promise<Request> {
  const { task, pasted = '' } = request
  if (task?.kind !== 'audit') return { ...request, pasted: undefined }
  if (task.file === null) {
    const { error } = pastedSchema.safeParse(pasted)
    if (error) throw new UserError(error.issues[0]?.message)
    return request
  }
  const file = resolve(task.file)
  const { kind, problem } = await inspectPath(file)
  if (problem !== null) throw new UserError(`${file} cannot be audited. ${problem}`)
  if (kind === 'folder') throw new UserError(`${file} is a folder. Choose the file to audit.`)
  return { ...request, task: { ...task, file }, pasted: undefined, files: [file, ...request.files] }
}
