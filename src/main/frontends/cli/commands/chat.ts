import { openLines } from '../../../cli/chat/lines'
import { EXIT, type ExitStatus } from '../../../cli/exit'
import { Chat } from '../chat/chat'
import { tell } from '../output'
import type { RunOptions } from '../start-run'
import { canAskUser } from '../terminal/ask-user'
import { withWorkspace } from '../with-workspace'

export function run(options: RunOptions): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    // Each turn listens for Ctrl-C until a little after its end, and piped turns come faster than that.
    process.setMaxListeners(0)
    // A turn takes any of these to mean "stop this turn". Only Ctrl-C from somebody who is typing means no more than that.
    const ended = new AbortController()
    for (const name of ['SIGTERM', 'SIGHUP', ...(canAskUser() ? [] : ['SIGINT'])]) process.on(name, () => ended.abort())
    const chat = new Chat(workspace, options)
    if (options.thread !== undefined) await chat.open(options.thread)
    tell('Ask a question, or type /help.')
    for await (const line of openLines(ended.signal)) {
      if (ended.signal.aborted) break
      if (line.trim() !== '' && (await chat.hear(line.trim())) === 'exit') break
    }
    // Somebody at a terminal has seen a turn fail. A script has only this to go by.
    return ended.signal.aborted || (chat.hasFailed && !canAskUser()) ? EXIT.failed : EXIT.done
  })
}
