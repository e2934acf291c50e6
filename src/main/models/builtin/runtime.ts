import type { ChildProcess } from 'node:child_process'
import type { Host } from '../../platform/host'
import { exchange, inBackground, threadsAskedIn } from '../model-process'
import { noteSchema, type Ending, type Job, type Task } from './protocol'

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
  /** Queued jobs hear of the running job's progress, so that their wait does not count as a stall. */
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
    this.threads = threadsAskedIn(host.env)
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
    const ending = await this.send(this.child ?? this.start(job.path), job, signal, onProgress)
    // Killing is the one way to stop llama.cpp in the middle of a batch. The file is mapped, so it soon loads again.
    if (ending.type === 'failed' || ending.type === 'unloadable') await this.unload()
    else this.idle = setTimeout(() => void this.unload(), this.options.idleMs ?? 5 * 60_000).unref()
    return ending
  }

  private start(path: string): Child {
    const { promise: gone, resolve } = Promise.withResolvers<void>()
    const process = inBackground(this.host.fork('inference'), () => {
      if (this.child?.process === process) this.child = null
      resolve()
    })
    return (this.child = { process, path, gone })
  }

  private async send({ process }: Child, task: Task, signal: AbortSignal, onProgress: Progress): Promise<Ending> {
    const job: Job = { ...task, useGpu: this.useGpu, threads: this.threads }
    const ending = await exchange(process, job, {
      schema: noteSchema,
      timeoutMs: this.options.stallMs ?? 3 * 60_000,
      signal,
      replyIn: (note) => {
        if (note.type !== 'progress') return note
        for (const other of this.waiting) other.onProgress('')
        if (!signal.aborted) onProgress(note.text)
        return null
      },
      onCrash: (killer) => {
        // SIGKILL comes from the user or from a lack of memory, never from a driver.
        if (killer !== 'SIGKILL') this.useGpu = false
      },
    })
    return typeof ending === 'string' ? { type: 'failed', reason: ending } : ending
  }
}
