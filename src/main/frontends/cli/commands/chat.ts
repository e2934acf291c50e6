import { createInterface } from 'node:readline/promises'
import { Chat } from '../chat'
import { EXIT, tell, type ExitStatus } from '../output'
import type { RunOptions } from '../start-run'
import { canAskUser } from '../terminal/ask-user'
import { withWorkspace } from '../with-workspace'

export function run(options: RunOptions): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    // Each turn listens for Ctrl-C until a little after its end, and piped turns come faster than that.
    process.setMaxListeners(0)
    // Any stop signal stops the current turn. It also ends the chat, unless it is Ctrl-C at a terminal.
    const ended = new AbortController()
    for (const name of ['SIGTERM', 'SIGHUP', ...(canAskUser() ? [] : ['SIGINT'])]) process.on(name, () => ended.abort())
    const chat = new Chat(workspace, options)
    if (options.thread !== undefined) await chat.open(options.thread)
    tell('Ask a question, or type /help.')
    for await (const line of openLines(ended.signal)) {
      if (ended.signal.aborted) break
      if (line.trim() !== '' && (await chat.handleLine(line.trim())) === 'exit') break
    }
    // At a terminal the user has seen any failed turn. A script has only the exit status.
    return ended.signal.aborted || (chat.hasFailed && !canAskUser()) ? EXIT.failed : EXIT.done
  })
}

/** What the user types, until Ctrl-D or Ctrl-C, or else the lines of standard input. `signal` ends either. */
async function* openLines(signal: AbortSignal): AsyncGenerator<string> {
  if (!canAskUser()) {
    const piped = createInterface({ input: process.stdin, crlfDelay: Infinity, signal })
    try {
      return yield* piped
    } finally {
      piped.close()
      process.stdin.destroy()
    }
  }
  const history: string[] = []
  while (!signal.aborted) {
    // Closed between lines, so that a turn can ask questions of its own, and Ctrl-C reaches it as a signal.
    const terminal = createInterface({ input: process.stdin, output: process.stderr, history: [...history] })
    const left = new AbortController()
    terminal.on('SIGINT', () => left.abort()).on('close', () => left.abort())
    const line = await terminal.question('\n› ', { signal: AbortSignal.any([signal, left.signal]) }).catch(() => null)
    terminal.close()
    if (line === null) return void process.stderr.write('\n')
    history.unshift(line)
    yield line
  }
}
