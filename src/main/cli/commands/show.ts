import { findLatestRun } from '../../frontends/cli/find-thread'
import type { JsonOption } from '../../frontends/cli/output'
import { printResult } from '../../frontends/cli/print-result'
import { withWorkspace } from '../../frontends/cli/with-workspace'
import { EXIT, type ExitStatus } from '../exit'

export function run(thread: string, options: JsonOption): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const ids = await findLatestRun(workspace, thread)
    await printResult(workspace, ids, workspace.viewOf(ids.runId), options)
    return EXIT.done
  })
}
