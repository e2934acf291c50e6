import type { ThreadSummary } from '@shared/contract/threads'
import type { RunStatus } from '@shared/runs/events'
import { isFinished } from '@shared/runs/view'
import { EXIT, type ExitStatus } from '../../../cli/exit'
import { commandLine, print, printJson, tell, type JsonOption } from '../output'
import { oneLine, screenOf, type Screen, type Style } from '../terminal/text'
import { withWorkspace } from '../with-workspace'

/** Swedish writes local time as 2026-03-01 14:05, which lines up and reads the same everywhere. */
const TIME = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'short' })

export async function run({ json }: JsonOption): Promise<ExitStatus> {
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
