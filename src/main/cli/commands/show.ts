import { EXIT, type ExitStatus } from '../exit'
import { findLatestRun } from '../find-thread'
import type { JsonOption } from '../output'
import { printResult } from '../print-result'
import { withWorkspace } from '../with-workspace'

export function run(thread: string, options: JsonOption): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const ids = await findLatestRun(workspace, thread)
    await printResult(workspace, ids, workspace.viewOf(ids.runId), options)
    return EXIT.done
  })
}
