import type { Handlers } from '@shared/ipc'
import { shorten } from '@shared/words'
import type { RunLock } from '../store/run-locks'
import { deleteThread, findThread, listThreads, renameThread } from '../store/threads'
import { threadSchema } from '@shared/threads'
import { runsOf } from './run-handlers'
import type { Runner, RunnerParts } from './runner'

export interface ThreadParts extends RunnerParts {
  runner: Runner
  onChange(): void
}

export function threadHandlers(
  parts: ThreadParts,
): Handlers<'listThreads' | 'getThread' | 'renameThread' | 'deleteThread'> {
  const { db, runner, locks, checkpoints, library } = parts
  return {
    listThreads() {
      runner.recoverOrphans()
      return listThreads(db)
    },

    getThread({ threadId }) {
      runner.recoverOrphans()
      const runs = runsOf(db, threadId)
      return threadSchema.parse({
        ...findThread(db, threadId),
        folder: runs.at(-1)?.input.folder,
        picked: runs.at(-1)?.input.picked,
        files: [...new Set(runs.flatMap(({ input }) => input.files))],
        runIds: runs.map(({ id }) => id),
      })
    },

    renameThread({ threadId, title }) {
      runsOf(db, threadId)
      renameThread(db, threadId, shorten(title, 200))
      parts.onChange()
    },

    async deleteThread({ threadId }) {
      const runIds = runsOf(db, threadId).map(({ id }) => id)
      await Promise.all(runIds.map((runId) => runner.stop(runId, 'cancelled')))
      const held: RunLock[] = []
      try {
        for (const runId of runIds) held.push(runner.claim(runId))
        // Checkpoints go first: a crash here leaves a thread that can be deleted again, not rows that nothing names.
        await Promise.all(runIds.map((runId) => checkpoints.deleteThread(runId)))
        deleteThread(db, threadId)
      } finally {
        for (const lock of held) lock.release()
      }
      for (const runId of runIds) locks.discard(runId)
      parts.onChange()
      await library.erase()
    },
  }
}
