import type { ThreadSummary } from '@shared/contract/threads'
import { UserError } from '@shared/errors'
import type { Workspace } from '../../workspace/types'
import { commandLine, UsageError } from './output'

export interface RunIds {
  threadId: string
  runId: string
}

export async function findThread(workspace: Workspace, prefix: string): Promise<ThreadSummary> {
  const listing = `List them with: ${commandLine('threads')}`
  if (prefix === '') throw new UsageError(`The thread’s id is empty. ${listing}`)
  const threads = await workspace.call('listThreads', undefined)
  const matches = threads.filter(({ threadId }) => threadId.startsWith(prefix))
  const [thread] = matches
  if (!thread) throw new UserError(`No thread has the id "${prefix}". ${listing}`)
  if (matches.length === 1) return thread
  const choices = matches.map(({ threadId, title }) => `\n  ${threadId}  ${title}`).join('')
  throw new UserError(`Several ids begin with "${prefix}". Type more of the one that you mean:${choices}`)
}

export async function findLatestRun(workspace: Workspace, prefix: string): Promise<RunIds> {
  const { threadId } = await findThread(workspace, prefix)
  const { runIds } = await workspace.call('getThread', { threadId })
  return { threadId, runId: runIds.at(-1)! }
}
