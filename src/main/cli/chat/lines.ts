import { createInterface } from 'node:readline/promises'
import { canAskUser } from '../../frontends/cli/terminal/ask-user'

/** What the user types, until Ctrl-D or Ctrl-C, or else the lines of standard input. `signal` ends either. */
export async function* openLines(signal: AbortSignal): AsyncGenerator<string> {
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
