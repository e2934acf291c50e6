import { findLatestRun } from '../../frontends/cli/find-thread'
import { commandLine, print, printJson, type JsonOption } from '../../frontends/cli/output'
import { withWorkspace } from '../../frontends/cli/with-workspace'
import { EXIT, type ExitStatus } from '../exit'

export function run(thread: string, { json }: JsonOption): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const { threadId, runId } = await findLatestRun(workspace, thread)
    const before = workspace.viewOf(runId).status
    await workspace.call('cancel', { runId })
    const { status } = workspace.viewOf(runId)
    const cancelled = status === 'cancelled' && before !== status
    const words = cancelled
      ? `Stopped. Nothing is lost. Continue with: ${commandLine(`resume ${threadId}`)}`
      : `There was nothing to stop: the run’s status is ${status}.`
    await (json ? printJson({ threadId, status, cancelled }) : print(words))
    return EXIT.done
  })
}
