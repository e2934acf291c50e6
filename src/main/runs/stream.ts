import type { RunMessage } from '@shared/events'
import type { Database } from '../store/database'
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
    runner.recoverOrphans()
    following.catchUp()
  }, POLL_MS).unref()
  return () => {
    clearInterval(timer)
    following.stop()
  }
}
