import type { ChildProcess } from 'node:child_process'
import { availableParallelism } from 'node:os'
import type { z } from 'zod'
import type { Host } from '../platform/host'

interface ExchangeOptions<Message, Reply> {
  schema: z.ZodType<Message>
  /** Null for a message that only tells of progress. */
  replyIn: (message: Message) => Reply | null
  /** How long the process may stay silent. */
  timeoutMs: number
  signal?: AbortSignal
  onCrash?: (killer: string | null) => void
}

export function threadsAskedIn(env: Host['env']): number | null {
  const threads = Number(env.FOOTNOTE_THREADS)
  return Number.isSafeInteger(threads) && threads > 0 ? threads : null
}

/**
 * A model's threads wait for each other after every step, so one that shares its core with another program holds up
 * them all. A core is therefore left free.
 */
export function threadsUpTo(most: number): number {
  return Math.max(1, Math.min(most, availableParallelism() - 1))
}

/** An idle process does not keep its parent alive. During a job, the timer of `exchange` does. */
export function inBackground(child: ChildProcess, onGone: () => void): ChildProcess {
  child.on('exit', onGone).on('error', onGone).unref()
  child.channel?.unref()
  return child
}

/** Sends a local model's process one job. Resolves to the reply, or to why there was none. */
export function exchange<Message, Reply extends object>(
  child: ChildProcess,
  job: object,
  { schema, replyIn, timeoutMs, signal, onCrash }: ExchangeOptions<Message, Reply>,
): Promise<Reply | string> {
  const { promise, resolve } = Promise.withResolvers<Reply | string>()
  const stall = setTimeout(() => resolve('it stopped answering'), timeoutMs)
  const onAbort = (): void => resolve('it was cancelled')
  const onError = (error: Error): void => resolve(error.message)
  const onExit = (code: number | null, killer: string | null): void => {
    onCrash?.(killer)
    resolve(`its process ended with ${killer ?? `code ${code}`}`)
  }
  const onMessage = (unchecked: unknown): void => {
    const message = schema.safeParse(unchecked)
    const reply = message.success ? replyIn(message.data) : 'its process sent something unreadable'
    if (reply === null) stall.refresh()
    else resolve(reply)
  }
  signal?.addEventListener('abort', onAbort)
  child.on('message', onMessage).on('exit', onExit).on('error', onError)
  // A process that failed to spawn has no channel, and reports that with an `error` event.
  if (child.connected) child.send(job, () => undefined)
  return promise.finally(() => {
    clearTimeout(stall)
    signal?.removeEventListener('abort', onAbort)
    child.off('message', onMessage).off('exit', onExit).off('error', onError)
  })
}
