import type { ChildProcess } from 'node:child_process'
import type { Host } from '../../host'
import { type Ending, type Job, noteSchema, type Task } from './protocol'

export interface RuntimeOptions {
  /** How long the process may go without loading, reading or writing anything. */
  stallMs?: number
  /** How long the model stays in memory after its last reply. */
  idleMs?: number
}

/** Gets the reply so far, which is empty until the model has read the prompt. */
type Progress = (text: string) => void

interface Child {
  process: ChildProcess
  path: string
  gone: Promise<void>
}

/** The process that holds a model. It starts when needed and takes one job at a time. */
export class Runtime {
  private child: Child | null = null
  private queue: Promise<unknown> = Promise.resolve()
  /** A job in the queue is not stalled while the one before it moves, so each is told. */
  private readonly waiting = new Set<{ onProgress: Progress }>()
  private idle: NodeJS.Timeout | undefined
  private readonly closing = new AbortController()
  /** A faulty graphics driver kills the process, so after a crash the processor does the work. */
  private useGpu: boolean
  private readonly threads: number | null

  constructor(
    private readonly host: Pick<Host, 'fork' | 'env'>,
    private readonly options: RuntimeOptions = {},
  ) {
    const threads = Number(host.env.FOOTNOTE_THREADS)
    this.threads = Number.isSafeInteger(threads) && threads > 0 ? threads : null
    this.useGpu = host.env.FOOTNOTE_GPU !== 'off'
  }

  /** Rejects only when aborted, and then at once, even from the queue. */
  async run(job: Task, own: AbortSignal, onProgress: Progress): Promise<Ending> {
    const signal = AbortSignal.any([own, this.closing.signal])
    signal.throwIfAborted()
    const { promise, resolve, reject } = Promise.withResolvers<Ending>()
    const abort = (): void => reject(signal.reason)
    signal.addEventListener('abort', abort)
    const place = { onProgress }
    this.waiting.add(place)
    this.queue = this.queue
      .then(() => {
        this.waiting.delete(place)
        return this.take(job, signal, onProgress)
      })
      .then(resolve, reject)
    return promise.finally(() => {
      this.waiting.delete(place)
      signal.removeEventListener('abort', abort)
    })
  }

  /** Ends the process if it holds this file, or any file. Resolves once it is gone. */
  async unload(path?: string): Promise<void> {
    const { child } = this
    if (child === null || (path !== undefined && child.path !== path)) return
    clearTimeout(this.idle)
    child.process.ref()
    child.process.kill('SIGKILL')
    await child.gone
  }

  async close(): Promise<void> {
    this.closing.abort(new Error('Footnote closed before the model had answered.'))
    await this.queue
    await this.unload()
  }

  private async take(job: Task, signal: AbortSignal, onProgress: Progress): Promise<Ending> {
    signal.throwIfAborted()
    clearTimeout(this.idle)
    if (this.child?.path !== job.path || this.child.process.killed) await this.unload()
    signal.throwIfAborted()
    const ending = await this.exchange(this.child ?? this.start(job.path), job, signal, onProgress)
    // Killing is the one way to stop llama.cpp in the middle of a batch. The file is mapped, so it soon loads again.
    if (ending.type === 'failed' || ending.type === 'unloadable') await this.unload()
    else this.idle = setTimeout(() => void this.unload(), this.options.idleMs ?? 5 * 60_000).unref()
    return ending
  }

  private start(path: string): Child {
    const process = this.host.fork('inference')
    const { promise: gone, resolve } = Promise.withResolvers<void>()
    const child = { process, path, gone }
    for (const event of ['exit', 'error']) {
      process.on(event, () => {
        if (this.child === child) this.child = null
        resolve()
      })
    }
    // During a job, the stall timer is what keeps the parent alive.
    process.unref()
    process.channel?.unref()
    return (this.child = child)
  }

  private exchange({ process }: Child, job: Task, signal: AbortSignal, onProgress: Progress): Promise<Ending> {
    const { promise, resolve } = Promise.withResolvers<Ending>()
    const fail = (reason: string): void => resolve({ type: 'failed', reason })
    const stall = setTimeout(() => fail('it stopped answering'), this.options.stallMs ?? 3 * 60_000)
    const onAbort = (): void => fail('it was cancelled')
    const onError = (error: Error): void => fail(error.message)
    const onExit = (code: number | null, killer: string | null): void => {
      // SIGKILL comes from the user or from a lack of memory, never from a driver.
      if (killer !== 'SIGKILL') this.useGpu = false
      fail(`its process ended with ${killer ?? `code ${code}`}`)
    }
    const onMessage = (message: unknown): void => {
      const note = noteSchema.safeParse(message).data
      if (note === undefined) return fail('its process sent something unreadable')
      if (note.type !== 'progress') return resolve(note)
      stall.refresh()
      for (const other of this.waiting) other.onProgress('')
      if (!signal.aborted) onProgress(note.text)
    }
    signal.addEventListener('abort', onAbort)
    process.on('message', onMessage).on('exit', onExit).on('error', onError)
    // A process that failed to spawn has no channel, and reports that with an `error` event.
    if (process.connected)
      process.send({ ...job, useGpu: this.useGpu, threads: this.threads } satisfies Job, () => undefined)
    return promise.finally(() => {
      clearTimeout(stall)
      signal.removeEventListener('abort', onAbort)
      process.off('message', onMessage).off('exit', onExit).off('error', onError)
    })
  }
}
