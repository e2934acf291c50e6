import { EXIT, type ExitStatus } from '../exit'
import { findLatestRun } from '../find-thread'
import { commandLine, type JsonOption, print, printJson } from '../output'
import { withWorkspace } from '../with-workspace'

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
