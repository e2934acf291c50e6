import { messageOf } from '@shared/errors'
import type { RunMessage } from '@shared/runs/events'
import { explainStorageFailure, type Database } from '../store/database'
import type { EventLog } from './event-log'
import { runOf } from './find'
import type { Runner } from './runner'

/** How soon the work, or the death, of another process that owns a run is noticed. */
const POLL_MS = 500

interface Stream {
  listener: (messages: RunMessage[]) => void
  catchUp: () => void
}

/** The runs that are being watched. One timer serves them all, for as long as there are any. */
export class Streams {
  private readonly streams = new Set<Stream>()
  private timer: NodeJS.Timeout | undefined

  constructor(private readonly parts: { db: Database; log: EventLog; runner: Runner }) {}

  open(runId: string, afterSeq: number, listener: Stream['listener']): () => void {
    const { db, log, runner } = this.parts
    runOf(db, runId)
    runner.recoverOrphans()
    const following = log.follow(runId, afterSeq, listener)
    const stream = { listener, catchUp: () => following.catchUp() }
    this.streams.add(stream)
    this.timer ??= setInterval(() => this.poll(), POLL_MS).unref()
    return () => {
      following.stop()
      this.streams.delete(stream)
      if (this.streams.size === 0) this.close()
    }
  }

  close(): void {
    clearInterval(this.timer)
    this.timer = undefined
  }

  private poll(): void {
    try {
      this.parts.runner.recoverOrphans()
      for (const { catchUp } of this.streams) catchUp()
    } catch (error) {
      const problem = { cause: 'other', message: explainStorageFailure(error) ?? messageOf(error) } as const
      for (const { listener } of this.streams) listener([{ seq: null, event: { type: 'halted', problem } }])
    }
  }
}
