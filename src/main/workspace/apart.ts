import { join } from 'node:path'
import { UserError } from '@shared/errors'
import { describeFileProblem } from '../file-problem'
import type { Host } from '../platform/host'
import { RunLocks, type RunLock } from '../store/runs/run-locks'
import { openWorkspace } from './open'
import type { Workspace } from './types'

/** Works in a workspace whose threads and library are in `store`, apart from the user's own. One process at a time. */
export async function inWorkspaceApart<Result>(
  host: Host,
  store: string,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const lock = claim(store)
  try {
    const workspace = openWorkspace(host, store)
    return await work(workspace).finally(() => workspace.close())
  } finally {
    lock.release()
  }
}

function claim(store: string): RunLock {
  let lock: RunLock | null
  try {
    lock = new RunLocks(join(store, 'locks')).acquire('store', 0)
  } catch (error) {
    throw new UserError(`Could not write in ${store}. ${describeFileProblem(error)}`)
  }
  if (lock) return lock
  throw new UserError(`Another command is working in ${store}. Let it finish, or stop it.`)
}
