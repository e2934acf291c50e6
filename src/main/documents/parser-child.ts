import type { ChildProcess } from 'node:child_process'
import { Socket } from 'node:net'
import { failure } from './reader'
import { parseOutcomeSchema, type ParseOutcome, type ParseRequest } from './types'

const CRASHED = 'The reader stopped unexpectedly on this file. Try again; if it repeats, export a fresh copy.'
const TIMED_OUT =
  'Reading the file took too long without getting further, and was stopped. Split it into parts, or export a fresh copy.'

/** What a child sends to say that it is getting on. */
export const PROGRESS = 'progress'

/** One parser process, which reads one file at a time. */
export interface ParserChild {
  isAlive(): boolean
  /** Never rejects. After a crash or a missed deadline the child is dead. */
  parse(request: ParseRequest, deadlineMs: number): Promise<ParseOutcome>
  /** Resolves once the process is gone. */
  stop(): Promise<void>
}

export function adoptParserChild(child: ChildProcess): ParserChild {
  let isAlive = true
  let settle: ((outcome: ParseOutcome) => void) | null = null
  let deadline: NodeJS.Timeout | undefined
  const gone = Promise.withResolvers<void>()

  function abandon(reason: string): void {
    isAlive = false
    child.kill('SIGKILL')
    settle?.(failure('crashed', reason))
  }

  for (const event of ['exit', 'error']) {
    child.on(event, () => {
      abandon(CRASHED)
      gone.resolve()
    })
  }
  child.on('message', (message) => {
    if (message === PROGRESS) return void deadline?.refresh()
    const reply = parseOutcomeSchema.safeParse(message)
    if (reply.success) settle?.(reply.data)
    else abandon(CRASHED)
  })

  // While a file is being read, its deadline's timer is what keeps the parent alive.
  child.unref()
  child.channel?.unref()
  for (const stream of [child.stdout, child.stderr]) {
    stream?.resume()
    if (stream instanceof Socket) stream.unref()
  }

  return {
    isAlive: () => isAlive,
    parse: (request, deadlineMs) =>
      new Promise((resolve) => {
        deadline = setTimeout(() => abandon(TIMED_OUT), deadlineMs)
        settle = (outcome): void => {
          clearTimeout(deadline)
          deadline = undefined
          settle = null
          resolve(outcome)
        }
        // A process that failed to spawn has no channel, and reports that with an `error` event.
        if (child.connected) child.send(request)
        else abandon(CRASHED)
      }),
    stop: () => {
      child.ref()
      abandon(CRASHED)
      return gone.promise
    },
  }
}
