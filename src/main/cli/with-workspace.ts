import type { Host } from '../host'
import { createNodeHost } from '../node-host'
import { openWorkspace } from '../workspace/open'
import type { Workspace } from '../workspace/types'

export async function withWorkspace<Result>(
  work: (workspace: Workspace, host: Host) => Promise<Result>,
): Promise<Result> {
  const host = createNodeHost()
  const workspace = openWorkspace(host)
  try {
    return await work(workspace, host)
  } finally {
    await workspace.close()
  }
}
