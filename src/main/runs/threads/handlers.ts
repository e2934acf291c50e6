import type { Handlers } from '@shared/contract/ipc'
import type { threadCalls } from '@shared/contract/threads'
import { shorten } from '@shared/format/words'
import { isFinished } from '@shared/runs/view'
import { write } from '../../store/database'
import { eventsAfter, outlineEvents, sharesDocuments } from '../../store/runs/events'
import { findRunTotals } from '../../store/runs/runs'
import { idsOfWithdrawnRuns, listFirstThreads, listThreads, renameThread, setPinned } from '../../store/runs/threads'
import { runsOf, threadOf } from '../find'
import { digestText } from './digest'
import { searchThreads } from './search'
import type { Trash, TrashParts } from './trash'

const FIRST_THREADS = 20

export function threadHandlers(parts: TrashParts, trash: Trash): Handlers<keyof typeof threadCalls> {
  const { db, runner } = parts
  return {
    listThreads() {
      runner.recoverOrphans()
      return listThreads(db)
    },

    listFirstThreads() {
      runner.recoverOrphans()
      return listFirstThreads(db, FIRST_THREADS)
    },

    getThread({ threadId }) {
      runner.recoverOrphans()
      const withdrawn = idsOfWithdrawnRuns(db, threadId)
      const runs = runsOf(db, threadId).filter(({ id }) => !withdrawn.includes(id))
      const { folder, sources = [], project, picked, tickedOut, task, reach } = runs.at(-1)!.input
      const summary = threadOf(db, threadId)
      const hasMoved = summary.projectId !== (project?.projectId ?? null)
      // What was chosen before a project had any source is no choice to leave its documents out.
      const hasGained = summary.projectId !== null && (hasMoved || project?.sources.length === 0)
      return {
        ...summary,
        folder,
        sources,
        picked: hasMoved ? null : picked,
        tickedOut: hasMoved ? undefined : tickedOut,
        task,
        reach: hasGained ? { ...reach, documents: true } : reach,
        depth: runs.findLast(({ graph }) => graph === 'research')?.input.depth ?? 'standard',
        hasResult: runs.some(({ status }) => isFinished(status)),
        sharesDocuments: sharesDocuments(db, threadId),
        files: [...new Set(runs.flatMap(({ input }) => input.files))],
        runIds: runs.map(({ id }) => id),
        kinds: runs.map(({ graph }) => graph),
      }
    },

    getRunOutline({ runId }) {
      const totals = findRunTotals(db, runId)
      if (totals === null) return null
      const outline = outlineEvents(db, runId).filter(({ seq }) => seq <= totals.seq)
      // With what came after, so that an edited report is never shown without its edits.
      return { totals, messages: [...outline, ...eventsAfter(db, runId, totals.seq)] }
    },

    searchThreads: ({ query }) => searchThreads(db, query),

    renameThread({ threadId, title }) {
      write(db, () => {
        renameThread(db, threadId, shorten(title, 200))
        for (const { id } of runsOf(db, threadId)) digestText(db, id)
      })
      parts.onChange()
    },

    pinThread({ threadId, isPinned }) {
      setPinned(db, threadOf(db, threadId).threadId, isPinned)
      parts.onChange()
    },

    deleteThread: ({ threadId }) => trash.erase([threadOf(db, threadId).threadId]),
    trashThread: ({ threadId }) => trash.put(threadOf(db, threadId).threadId),
    restoreThread: ({ threadId }) => trash.restore(threadId),
    emptyTrash: () => trash.empty(),
  }
}
