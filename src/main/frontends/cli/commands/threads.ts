import type { ThreadSummary } from '@shared/contract/threads'
import type { RunStatus } from '@shared/runs/events'
import { isFinished } from '@shared/runs/view'
import { findLatestRun, findThread } from '../lookup'
import { commandLine, EXIT, print, printJson, tell, tellOfSetAside, type ExitStatus, type JsonOption } from '../output'
import { printResult } from '../print-result'
import { oneLine, screenOf, type Screen, type Style } from '../terminal/text'
import { withWorkspace } from '../with-workspace'

/** Swedish writes local time as 2026-03-01 14:05, which lines up and reads the same everywhere. */
const TIME = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'short' })

export async function listThreads({ json }: JsonOption): Promise<ExitStatus> {
  const threads = await withWorkspace((workspace) => workspace.call('listThreads', undefined))
  const screen = screenOf(process.stdout)
  if (json) await printJson(threads.map(jsonOf))
  else if (threads.length > 0) await print(threads.map((thread) => renderThread(thread, screen)).join('\n'))
  else tell(`There are no threads yet. Start one with: ${commandLine('research "…" --folder DIR')}`)
  return EXIT.done
}

/** Outside scripts read these fields. The rest are the window's, and may change. */
function jsonOf({ threadId, title, kind, status, updatedAt }: ThreadSummary): object {
  return { threadId, title, kind, status, updatedAt }
}

function renderThread({ threadId, status, updatedAt, title }: ThreadSummary, screen: Screen): string {
  return [
    threadId,
    screen.paint(colourOf(status), status.padEnd('interrupted'.length)),
    screen.paint('dim', TIME.format(new Date(updatedAt))),
    oneLine(title),
  ].join('  ')
}

function colourOf(status: RunStatus): Style {
  if (isFinished(status)) return 'green'
  return status === 'failed' ? 'red' : 'yellow'
}

export function showThread(thread: string, options: JsonOption): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const ids = await findLatestRun(workspace, thread)
    await printResult(workspace, ids, workspace.viewOf(ids.runId), options)
    return EXIT.done
  })
}

export function deleteThread(thread: string, { json }: JsonOption): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const { threadId, title } = await findThread(workspace, thread)
    await workspace.call('deleteThread', { threadId })
    await (json ? printJson({ threadId, deleted: true }) : print(`Deleted “${oneLine(title)}”.`))
    tellOfSetAside(await workspace.setAside())
    return EXIT.done
  })
}

export function cancelThread(thread: string, { json }: JsonOption): Promise<ExitStatus> {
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
