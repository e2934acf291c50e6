import { Chat } from '../chat/chat'
import { openLines } from '../chat/lines'
import { EXIT, type ExitStatus } from '../exit'
import { tell } from '../output'
import type { RunOptions } from '../start-run'
import { withWorkspace } from '../with-workspace'

export function run(options: RunOptions): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    // Each turn listens for Ctrl-C until a little after its end, and piped turns come faster than that.
    process.setMaxListeners(0)
    const chat = new Chat(workspace, options)
    if (options.thread !== undefined) await chat.open(options.thread)
    tell('Ask a question, or type /help.')
    for await (const line of openLines()) {
      if (line.trim() !== '' && (await chat.hear(line.trim())) === 'exit') break
    }
    return EXIT.done
  })
}
