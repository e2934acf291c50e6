import type { z } from 'zod'
import type { Host } from '../platform/host'
import type { Database } from '../store/database'
import { findCall, insertCall, type CallKey } from '../store/runs/calls'
import type { KeyedEvent } from '../store/runs/events'
import { digestOf } from '../text/json'
import type { EventLog } from './event-log'

export interface JournalScope {
  db: Database
  log: EventLog
  host: Pick<Host, 'now'>
  runId: string
  signal: AbortSignal
}

export interface Call<Result> {
  kind: string
  request: unknown
  schema: z.ZodType<Result>
}

/** What is committed together with a result. */
export interface CommittedWith {
  events: KeyedEvent[]
  alongside: () => void
}

/** A call's place in the journal, with its result if an earlier pass recorded one. */
export interface JournalEntry<Result> {
  recorded: { result: Result } | undefined
  /** Makes the call, and commits its result together with what follows from it. */
  perform(make: () => Result | Promise<Result>, committedWith?: () => CommittedWith | undefined): Promise<Result>
}

/** The recorded calls of one execution of one node. */
export class BranchJournal {
  private readonly occurrences = new Map<string, number>()

  constructor(
    private readonly scope: JournalScope,
    private readonly branch: string,
  ) {}

  open<Result>({ kind, request, schema }: Call<Result>): JournalEntry<Result> {
    const { db, log, host, runId, signal } = this.scope
    signal.throwIfAborted()
    const key = this.nextKey(digestOf([kind, request]))
    const found = findCall(db, key)
    return {
      recorded: found && { result: schema.parse(found.result) },
      async perform(make, committedWith) {
        const [startedAt, stopwatch] = [host.now(), performance.now()]
        // Parsed now as it will be on a replay, so that both passes see the same value.
        const result = schema.parse(await make())
        // An aborted node keeps executing, and by now its run may have another owner or be deleted.
        signal.throwIfAborted()
        const milliseconds = Math.round(performance.now() - stopwatch)
        const { events = [], alongside } = committedWith?.() ?? {}
        log.commit(runId, events, () => {
          insertCall(db, { ...key, kind, request, result, milliseconds, startedAt: startedAt.toISOString() })
          alongside?.()
        })
        return result
      },
    }
  }

  /** Records a setting on the first execution, and returns that same value on every resume. */
  fix<Value>(kind: string, schema: z.ZodType<Value>, current: Value): Value {
    const { db, host, signal } = this.scope
    signal.throwIfAborted()
    const key = this.nextKey(digestOf([kind]))
    const found = findCall(db, key)
    if (found) return schema.parse(found.result)
    insertCall(db, {
      ...key,
      kind,
      request: null,
      result: current,
      milliseconds: 0,
      startedAt: host.now().toISOString(),
    })
    return current
  }

  private nextKey(requestHash: string): CallKey {
    const occurrence = this.occurrences.get(requestHash) ?? 0
    this.occurrences.set(requestHash, occurrence + 1)
    return { runId: this.scope.runId, branch: this.branch, requestHash, occurrence }
  }
}
