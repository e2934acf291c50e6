import type { Host } from '../../platform/host'
import { createNodeHost } from '../../platform/node-host'
import { openWorkspace } from '../../workspace/open'
import type { Workspace } from '../../workspace/types'
import { tell } from './output'

export async function withWorkspace<Result>(
  work: (workspace: Workspace, host: Host) => Promise<Result>,
): Promise<Result> {
  const host = createNodeHost()
  const workspace = openWorkspace(host)
  try {
    const result = await work(workspace, host)
    await workspace.finishErasing()
    const damage = workspace.damage()
    if (damage !== null) tell(damage)
    return result
  } finally {
    await workspace.close()
  }
}
