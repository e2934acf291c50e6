import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import type { Host } from '../../platform/host'
import { untilAborted } from '../../platform/time'
import { exchange, inBackground, threadsAskedIn, threadsUpTo } from '../model-process'
import { replySchema, type Job, type Reply } from './protocol'

/** Models this small gain nothing from more. */
const MOST_THREADS = 4

export interface RuntimeOptions {
  /** For one job, loading its model included. */
  deadlineMs?: number
  /** How long the models stay in memory after the last job. */
  idleMs?: number
}

export type Task = Omit<Job, 'threads'>
export type Urgency = 'now' | 'background'

/** The process that holds the encoders. It starts when needed, and takes one job at a time, urgent ones first. */
export class EncoderRuntime {
  private child: ChildProcess | null = null
  private readonly queues: Record<Urgency, (() => Promise<void>)[]> = { now: [], background: [] }
  private isWorking = false
  private idle: NodeJS.Timeout | undefined
  private readonly closing = new AbortController()
  private readonly threads: number

  constructor(
    private readonly host: Pick<Host, 'fork' | 'env'>,
    private readonly options: RuntimeOptions = {},
  ) {
    this.threads = Math.min(MOST_THREADS, threadsAskedIn(host.env) ?? threadsUpTo(MOST_THREADS))
  }

  /** Rejects only when aborted, and then at once, even from the queue. */
  run(task: Task, urgency: Urgency, own: AbortSignal): Promise<Reply> {
    const signal = AbortSignal.any([own, this.closing.signal])
    const { promise, resolve, reject } = Promise.withResolvers<Reply>()
    this.queues[urgency].push(() => this.take(task, signal).then(resolve, reject))
    if (!this.isWorking) void this.drain()
    return untilAborted(promise, signal)
  }

  /** Frees the models' memory, and resolves once the process is gone. A job under way starts again in a new one. */
  async unload(): Promise<void> {
    const { child } = this
    this.child = null
    if (child?.pid === undefined || child.exitCode !== null || child.signalCode !== null) return
    child.ref()
    child.kill('SIGKILL')
    await once(child, 'exit')
  }

  async close(): Promise<void> {
    this.closing.abort(new Error('Footnote closed before the search had finished.'))
    clearTimeout(this.idle)
    await this.unload()
  }

  private async drain(): Promise<void> {
    this.isWorking = true
    clearTimeout(this.idle)
    for (let next; (next = this.queues.now.shift() ?? this.queues.background.shift());) await next()
    this.isWorking = false
    this.idle = setTimeout(() => void this.unload(), this.options.idleMs ?? 60_000).unref()
  }

  /** A crash or a stall earns one more try: the machine may only have been asleep. */
  private async take(task: Task, signal: AbortSignal): Promise<Reply> {
    for (let isLastTry = false; ; isLastTry = true) {
      signal.throwIfAborted()
      const reply = await exchange(this.child ?? this.start(), { ...task, threads: this.threads } satisfies Job, {
        schema: replySchema,
        replyIn: (message) => message,
        timeoutMs: this.options.deadlineMs ?? 60_000,
      })
      if (typeof reply !== 'string') return reply
      await this.unload()
      if (isLastTry) return { type: 'failed', part: 'process', reason: reply }
    }
  }

  private start(): ChildProcess {
    const child = inBackground(this.host.fork('encoder'), () => {
      if (this.child === child) this.child = null
    })
    return (this.child = child)
  }
}
