import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { availableParallelism } from 'node:os'
import type { Host } from '../../host'
import { untilAborted } from '../../until-aborted'
import { type Job, type Reply, replySchema } from './protocol'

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
    const threads = Number(host.env.FOOTNOTE_THREADS)
    this.threads = Math.min(
      MOST_THREADS,
      Number.isSafeInteger(threads) && threads > 0 ? threads : availableParallelism(),
    )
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
      const reply = await this.exchange(this.child ?? this.start(), task)
      if (typeof reply !== 'string') return reply
      await this.unload()
      if (isLastTry) return { type: 'failed', part: 'process', reason: reply }
    }
  }

  private start(): ChildProcess {
    const child = this.host.fork('encoder')
    for (const event of ['exit', 'error']) {
      child.on(event, () => {
        if (this.child === child) this.child = null
      })
    }
    // During a job, the deadline's timer is what keeps the parent alive.
    child.unref()
    child.channel?.unref()
    return (this.child = child)
  }

  /** The reply, or why there was none. */
  private exchange(child: ChildProcess, task: Task): Promise<Reply | string> {
    const { promise, resolve } = Promise.withResolvers<Reply | string>()
    const deadline = setTimeout(() => resolve('it stopped answering'), this.options.deadlineMs ?? 60_000)
    const onError = (error: Error): void => resolve(error.message)
    const onExit = (code: number | null, killer: string | null): void =>
      resolve(`its process ended with ${killer ?? `code ${code}`}`)
    const onMessage = (message: unknown): void =>
      resolve(replySchema.safeParse(message).data ?? 'its process sent something unreadable')
    child.on('message', onMessage).on('exit', onExit).on('error', onError)
    // A process that failed to spawn has no channel, and reports that with an `error` event.
    if (child.connected) child.send({ ...task, threads: this.threads } satisfies Job, () => undefined)
    return promise.finally(() => {
      clearTimeout(deadline)
      child.off('message', onMessage).off('exit', onExit).off('error', onError)
    })
  }
}
