import pLimit from 'p-limit'
import { UNDO_MS } from '@shared/contract/threads'
import { UserError } from '@shared/errors'
import { deleteRecordsOfRun, makeRoomToErase } from '../../store/library/erase'
import type { RunLock } from '../../store/runs/run-locks'
import { runsOfThread } from '../../store/runs/runs'
import { deleteThread, idsOfTrashedThreads, setTrashed } from '../../store/runs/threads'
import type { Runner, RunnerParts } from '../runner'

/** So that an undo pressed at the last moment still arrives in time. */
const GRACE_MS = 2000

export interface TrashParts extends RunnerParts {
  runner: Runner
  onChange: () => void
}

/** Deleted threads: hidden for as long as that can be undone, then erased. */
export class Trash {
  private readonly timers = new Map<string, NodeJS.Timeout>()
  private readonly inTurn = pLimit(1)

  constructor(private readonly parts: TrashParts) {}

  async put(threadId: string): Promise<undefined> {
    await makeRoomToErase(this.parts.db)
    await this.whileIdle([threadId], async () => setTrashed(this.parts.db, threadId, true))
    clearTimeout(this.timers.get(threadId))
    this.timers.set(threadId, setTimeout(() => this.expire(threadId), UNDO_MS + GRACE_MS).unref())
    this.parts.onChange()
  }

  restore(threadId: string): undefined {
    if (!this.timers.has(threadId)) throw new UserError('This thread has been erased already.')
    setTrashed(this.parts.db, threadId, false)
    this.forgetTimer(threadId)
    this.parts.onChange()
  }

  /** One at a time, since each ends by rewriting the indexes. `deleteMore` is part of the same erasure. */
  erase(threadIds: string[], deleteMore?: () => void): Promise<undefined> {
    for (const threadId of threadIds) this.forgetTimer(threadId)
    return this.inTurn(() => this.eraseNow(threadIds, deleteMore))
  }

  async empty(): Promise<undefined> {
    await Promise.all(idsOfTrashedThreads(this.parts.db).map((threadId) => this.erase([threadId])))
  }

  /** Erases only the threads that this process deleted: another process may still be offering an undo. */
  async close(): Promise<void> {
    for (const threadId of this.timers.keys()) this.expire(threadId)
    await this.inTurn(() => undefined)
  }

  /** One that cannot be erased now stays hidden until the trash is next emptied. */
  private expire(threadId: string): void {
    this.erase([threadId]).catch(() => undefined)
  }

  private forgetTimer(threadId: string): void {
    clearTimeout(this.timers.get(threadId))
    this.timers.delete(threadId)
  }

  private async eraseNow(threadIds: string[], deleteMore?: () => void): Promise<undefined> {
    const { db, locks, library } = this.parts
    // Opening the checkpointer creates its tables, if no run has yet.
    await this.parts.checkpoints()
    await library.erase(async () => {
      const runIds = await this.whileIdle(threadIds, async (ids) => {
        // Checkpoints go first: a crash here leaves a thread that can be deleted again, not rows that nothing names.
        for (const runId of ids) await deleteRecordsOfRun(db, runId)
        for (const threadId of threadIds) deleteThread(db, threadId)
        deleteMore?.()
      })
      for (const runId of runIds) locks.discard(runId)
      this.parts.onChange()
    })
  }

  /** Stops the threads' runs and holds their locks meanwhile. Rejects if another process is working on one. */
  private async whileIdle(threadIds: string[], change: (runIds: string[]) => Promise<void>): Promise<string[]> {
    const { db, runner } = this.parts
    const runIds = threadIds.flatMap((threadId) => runsOfThread(db, threadId)).map(({ id }) => id)
    await Promise.all(runIds.map((runId) => runner.stop(runId, 'cancelled')))
    const held: RunLock[] = []
    try {
      for (const runId of runIds) held.push(runner.claim(runId))
      await change(runIds)
      return runIds
    } finally {
      for (const lock of held) lock.release()
    }
  }
}
