import { messageOf } from '@shared/errors'
import type { Host } from '../host'
import { adoptParserChild, type ParserChild } from './parser-child'
import { failure } from './reader'
import type { ParseOutcome, Parser, ParseRequest } from './types'

export interface ParserOptions {
  maxChildren?: number
  /** How long a child may work on a file without reporting progress. */
  deadlineMs?: number
  /** How long a child waits for another file before it ends. */
  idleMs?: number
}

/** The longest single steps, such as OCR of a newspaper page or reading a huge sheet, take a minute on a busy laptop. */
const DEADLINE_MS = 5 * 60_000

interface Job {
  request: ParseRequest
  resolve(outcome: ParseOutcome): void
  child?: ParserChild
}

/** Reads files in child processes that start when needed, so that a crash or a hang costs one file. */
export function createParser(host: Pick<Host, 'fork'>, options: ParserOptions = {}): Parser {
  const { maxChildren = 2, deadlineMs = DEADLINE_MS, idleMs = 30_000 } = options
  const closed = failure('crashed', 'Footnote closed before the file was read. Try again.')
  const waiting = new Set<Job>()
  const running = new Set<Job>()
  const idle = new Map<ParserChild, NodeJS.Timeout>()
  let isClosed = false

  function takeChild(): ParserChild {
    for (const [child, timer] of idle) {
      clearTimeout(timer)
      idle.delete(child)
      if (child.isAlive()) return child
    }
    return adoptParserChild(host.fork('parser'))
  }

  function rest(child: ParserChild): void {
    const timer = setTimeout(() => {
      idle.delete(child)
      void child.stop()
    }, idleMs)
    idle.set(child, timer.unref())
  }

  async function run(job: Job): Promise<ParseOutcome> {
    try {
      job.child = takeChild()
      const outcome = await job.child.parse(job.request, deadlineMs)
      if (job.child.isAlive()) rest(job.child)
      return outcome
    } catch (error) {
      return failure('crashed', `The reader could not be started (${messageOf(error)}). Try again.`)
    }
  }

  function advance(): void {
    for (const job of waiting) {
      if (running.size >= maxChildren) return
      waiting.delete(job)
      running.add(job)
      void run(job).then((outcome) => {
        running.delete(job)
        job.resolve(outcome)
        advance()
      })
    }
  }

  return {
    async parse(request, signal) {
      signal?.throwIfAborted()
      if (isClosed) return closed
      const { promise, resolve, reject } = Promise.withResolvers<ParseOutcome>()
      const job: Job = { request, resolve }
      const abort = (): void => {
        reject(signal?.reason)
        waiting.delete(job)
        if (running.has(job)) void job.child?.stop()
      }
      signal?.addEventListener('abort', abort)
      waiting.add(job)
      advance()
      return promise.finally(() => signal?.removeEventListener('abort', abort))
    },

    async close() {
      isClosed = true
      for (const job of [...waiting, ...running]) job.resolve(closed)
      for (const timer of idle.values()) clearTimeout(timer)
      const children = [...idle.keys(), ...[...running].flatMap(({ child }) => child ?? [])]
      waiting.clear()
      idle.clear()
      await Promise.all(children.map((child) => child.stop()))
    },
  }
}
