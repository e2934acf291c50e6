import { createNodeHost } from '../node-host'
import { openWorkspace } from '../workspace/open'
import type { Workspace } from '../workspace/types'

export async function withWorkspace<Result>(work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
  const workspace = openWorkspace(createNodeHost())
  try {
    return await work(workspace)
  } finally {
    await workspace.close()
  }
}
