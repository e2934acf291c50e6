import { messageOf } from '@shared/errors'
import type { RunMessage } from '@shared/events'
import type { Database } from '../store/database'
import { explainStorageFailure } from '../store/failures'
import type { EventLog } from './event-log'
import { runOf } from './run-handlers'
import type { Runner } from './runner'

/** How soon the work, or the death, of another process that owns the run is noticed. */
const POLL_MS = 500

export function streamRun(
  { db, log, runner }: { db: Database; log: EventLog; runner: Runner },
  runId: string,
  afterSeq: number,
  listener: (messages: RunMessage[]) => void,
): () => void {
  runOf(db, runId)
  runner.recoverOrphans()
  const following = log.follow(runId, afterSeq, listener)
  const timer = setInterval(() => {
    if (!db.open) return clearInterval(timer)
    try {
      runner.recoverOrphans()
      following.catchUp()
    } catch (error) {
      const message = explainStorageFailure(error) ?? messageOf(error)
      listener([{ seq: null, event: { type: 'halted', problem: { cause: 'other', message } } }])
    }
  }, POLL_MS).unref()
  return () => {
    clearInterval(timer)
    following.stop()
  }
}
