import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, UserError } from '@shared/errors'
import type { Problem, RunStatus } from '@shared/runs/events'
import type { Prompt, Reply } from '@shared/runs/prompts'
import type { Library } from '../library/library'
import { ModelUnavailableError } from '../models/chat'
import type { Host } from '../platform/host'
import { explainStorageFailure, type Database } from '../store/database'
import type { Checkpoints } from '../store/runs/checkpoints'
import type { KeyedEvent } from '../store/runs/events'
import type { RunLock, RunLocks } from '../store/runs/run-locks'
import { closeAttempt, findRun, idsOfRunningRuns, lostAttempts, type Run } from '../store/runs/runs'
import type { EventLog } from './event-log'
import { openScope, type RunScope } from './scope'
import type { Services } from './services'

/** Another process holds the lock for a moment when it checks whether the run has an owner. This outlasts that. */
const LOCK_WAIT_MS = 200
/** How often an owner looks for another process's request to stop, and how long that process waits for it. */
const STOP_REQUEST = { pollMs: 200, timeoutMs: 20_000 }

export interface RunnerParts {
  db: Database
  host: Pick<Host, 'now'>
  log: EventLog
  locks: RunLocks
  /** Loaded at the first use, like the rest of LangGraph. */
  checkpoints: () => Promise<Checkpoints>
  library: Library
}

/** The state in which an attempt left its run. */
export type AttemptOutcome =
  { status: 'waiting'; prompt: Prompt } | { status: 'completed' | 'partial' | 'interrupted'; problem?: Problem }

export type Execute = (scope: RunScope) => Promise<AttemptOutcome>

interface Active {
  stop(status: 'cancelled' | 'interrupted'): void
  ended: Promise<void>
}

export function statusEvent(status: RunStatus, problem: Problem | null = null): KeyedEvent {
  return { key: null, event: { type: 'status', status, problem } }
}

/** Commits `events`, and the usage of any model calls that were cut off. */
export function commitWithLostAttempts({ db, log }: RunnerParts, runId: string, events: KeyedEvent[]): void {
  const lost = lostAttempts(db, runId)
  log.commit(runId, [...events, ...lost.map(({ event }) => ({ key: null, event }))], () => {
    for (const { id } of lost) closeAttempt(db, id)
  })
}

export function promptEvent(prompt: Prompt): KeyedEvent {
  return { key: `prompt ${prompt.id}`, event: { type: 'prompt', prompt } }
}

export function replyEvent({ id }: Prompt, reply: Reply): KeyedEvent {
  return { key: `reply ${id}`, event: { type: 'reply', promptId: id, reply } }
}

/** Owns the runs that this process is working on, and notices those whose owner has died. */
export class Runner {
  private readonly active = new Map<string, Active>()

  constructor(private readonly parts: RunnerParts) {}

  /** Takes the run's lock, calls `prepare` to check and commit its opening events, then runs it in the background. */
  launch(
    runId: string,
    services: Services,
    prepare: () => Run,
    execute: Execute = (scope) => this.execute(scope),
  ): void {
    const { locks } = this.parts
    const lock = this.claim(runId)
    const controller = new AbortController()
    let stoppedAs: RunStatus | null = null
    try {
      // A stop request that is already there was meant for an earlier owner.
      locks.withdrawStop(runId)
      const run = prepare()
      const ended = this.work(run, services, controller.signal, execute)
        .catch((error: unknown) => [stoppedAs ? statusEvent(stoppedAs) : failureEvent(error)])
        .then((events) => {
          // When one node fails, the parallel nodes that are still running must write nothing more.
          controller.abort()
          clearInterval(watching)
          this.active.delete(runId)
          this.settle(runId, events, lock)
        })
      const stop = (status: RunStatus): void => {
        stoppedAs ??= status
        controller.abort()
      }
      const watching = setInterval(() => locks.isStopRequested(runId) && stop('cancelled'), STOP_REQUEST.pollMs).unref()
      this.active.set(runId, { stop, ended })
    } catch (error) {
      lock.release()
      throw error
    }
  }

  /** Settles once this process has stopped working on the run, and has recorded why. */
  async ended(runId: string): Promise<void> {
    await this.active.get(runId)?.ended
  }

  /** Returns false if this process is not working on the run. */
  async stop(runId: string, status: 'cancelled' | 'interrupted'): Promise<boolean> {
    const active = this.active.get(runId)
    active?.stop(status)
    await active?.ended
    return active !== undefined
  }

  /** Stops a run that is at work or waiting, whichever process owns it. Settles once that is recorded. */
  async cancel(runId: string): Promise<void> {
    const { db, locks } = this.parts
    await this.stop(runId, 'cancelled')
    const deadline = performance.now() + STOP_REQUEST.timeoutMs
    let lock: RunLock | null
    while (!(lock = locks.acquire(runId, 0))) {
      // The request stands, so a process that was only suspended stops the run when it wakes.
      if (performance.now() > deadline)
        throw new UserError(
          'The window or command that is running this research does not answer. Close it to stop the run.',
        )
      locks.requestStop(runId)
      await sleep(STOP_REQUEST.pollMs / 4)
    }
    try {
      locks.withdrawStop(runId)
      const status = findRun(db, runId)?.status
      if (status === 'running' || status === 'waiting')
        commitWithLostAttempts(this.parts, runId, [statusEvent('cancelled')])
    } finally {
      lock.release()
    }
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.active.keys()].map((runId) => this.stop(runId, 'interrupted')))
  }

  /** The lock on a run that nobody is working on. */
  claim(runId: string): RunLock {
    if (this.active.has(runId)) throw new UserError('This research is already running.')
    const lock = this.parts.locks.acquire(runId, LOCK_WAIT_MS)
    if (lock) return lock
    throw new UserError(
      'This research is running in another Footnote window or command. Let it finish, or stop it first.',
    )
  }

  /** Marks as interrupted each run that is recorded as running but has no owner. */
  recoverOrphans(): void {
    const { db, locks } = this.parts
    for (const runId of idsOfRunningRuns(db).filter((id) => !this.active.has(id))) {
      const lock = locks.acquire(runId, 0)
      if (lock === null) continue
      // Its owner may have finished between the query and the lock.
      if (findRun(db, runId)?.status === 'running') this.settle(runId, [statusEvent('interrupted')], lock)
      else lock.release()
    }
  }

  private async execute(scope: RunScope): Promise<AttemptOutcome> {
    const { execute } = await import('./execute')
    return execute(scope, await this.parts.checkpoints())
  }

  private async work(run: Run, services: Services, signal: AbortSignal, execute: Execute): Promise<KeyedEvent[]> {
    const { db, host, log, library } = this.parts
    const outcome = await execute(openScope(run, { db, host, log, library, ...services, signal, runId: run.id }))
    if (outcome.status !== 'waiting') return [statusEvent(outcome.status, outcome.problem)]
    return [promptEvent(outcome.prompt), statusEvent('waiting')]
  }

  /** Records how an attempt at a run ended, with any calls that were cut off, and releases the lock. */
  private settle(runId: string, events: KeyedEvent[], lock: RunLock): void {
    const { log } = this.parts
    try {
      commitWithLostAttempts(this.parts, runId, events)
    } catch (error) {
      // With its lock released the run counts as an orphan, so recovery retries this until the database works again.
      log.show(runId, {
        type: 'halted',
        problem: { cause: 'other', message: explainStorageFailure(error) ?? messageOf(error) },
      })
    } finally {
      lock.release()
    }
  }
}

function failureEvent(error: unknown): KeyedEvent {
  // LangGraph bundles the errors of branches that fail together.
  const first: unknown = error instanceof AggregateError ? error.errors[0] : error
  const storage = explainStorageFailure(first)
  if (storage !== null) return statusEvent('interrupted', { cause: 'other', message: storage })
  if (first instanceof ModelUnavailableError)
    return statusEvent('interrupted', { cause: 'model', message: first.message })
  const message =
    first instanceof UserError ? first.message : `The run stopped on an unexpected error: ${messageOf(first)}`
  return statusEvent('failed', { cause: 'other', message })
}
