import { EventEmitter } from 'node:events'
import type { LiveEvent, RunMessage, StoredMessage } from '@shared/runs/events'
import { foldAll } from '@shared/runs/fold'
import { EMPTY_RUN, type RunView } from '@shared/runs/view'
import type { Host } from '../platform/host'
import { write, type Database } from '../store/database'
import { eventsAfter, insertEvent, type KeyedEvent } from '../store/runs/events'
import { setRunStatus } from '../store/runs/runs'
import { digest } from './threads/digest'

/** Stores and publishes each run's events. An event is published only once it is committed. */
export class EventLog {
  private readonly emitter = new EventEmitter<{
    stored: [runId: string, messages: StoredMessage[]]
    live: [runId: string, event: LiveEvent]
  }>().setMaxListeners(0)

  constructor(
    private readonly db: Database,
    private readonly host: Pick<Host, 'now'>,
  ) {}

  /** `alongside` runs first in the same transaction, so that it and the events are kept together or not at all. */
  commit(runId: string, events: KeyedEvent[], alongside?: () => void): void {
    const at = this.host.now().toISOString()
    const messages = write(this.db, () => {
      alongside?.()
      const stored = events.flatMap((keyed) => {
        if (keyed.event.type === 'status') setRunStatus(this.db, runId, keyed.event, at)
        return insertEvent(this.db, runId, keyed, at) ?? []
      })
      digest(
        this.db,
        runId,
        stored.map(({ event }) => event),
      )
      return stored
    })
    if (messages.length > 0) this.emitter.emit('stored', runId, messages)
  }

  show(runId: string, event: LiveEvent): void {
    this.emitter.emit('live', runId, event)
  }

  /** Given an earlier view of the run, reads only what has happened since. */
  viewOf(runId: string, earlier: RunView = EMPTY_RUN): RunView {
    return foldAll(eventsAfter(this.db, runId, earlier.seq), earlier)
  }

  /**
   * Replays, then follows. Stored events are always read back from the last one delivered, so there is no gap even
   * where another process wrote some; `catchUp` looks for those.
   */
  follow(
    runId: string,
    afterSeq: number,
    listener: (messages: RunMessage[]) => void,
  ): { catchUp(): void; stop(): void } {
    let delivered = afterSeq
    const catchUp = (): void => {
      const messages = eventsAfter(this.db, runId, delivered)
      delivered = messages.at(-1)?.seq ?? delivered
      if (messages.length > 0) listener(messages)
    }
    const onStored = (id: string): void => {
      if (id === runId) catchUp()
    }
    const onLive = (id: string, event: LiveEvent): void => {
      if (id === runId) listener([{ seq: null, event }])
    }
    this.emitter.on('stored', onStored).on('live', onLive)
    catchUp()
    return { catchUp, stop: () => void this.emitter.off('stored', onStored).off('live', onLive) }
  }

  onStatusChange(listener: (runId: string) => void): void {
    this.emitter.on('stored', (runId, messages) => {
      if (messages.some(({ event }) => event.type === 'status')) listener(runId)
    })
  }
}
