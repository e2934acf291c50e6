import { basename, resolve } from 'node:path'
import { UserError } from '@shared/errors'
import type { Handlers, Output } from '@shared/ipc'
import { isFinished } from '@shared/run-view'
import { FORGOTTEN } from '../library/file-problems'
import { deleteCalls, journalTextOf } from '../store/calls'
import { write } from '../store/database'
import { eventsAfter } from '../store/events'
import { filesAt, markForgotten } from '../store/folder-files'
import { findFolder } from '../store/folders'
import { findSnapshotHead } from '../store/snapshots'
import { releaseFromRun, runsHolding, type Source, sourcesOfRun } from '../store/sources'
import { findThread } from '../store/threads'
import { runOf } from './find'
import type { RunnerParts } from './runner'

type Keepers = Output<'forgetFile'>

/** Takes a source's text out of the library, and out of every thread that does not need it. */
export function forgetHandlers(parts: RunnerParts): Handlers<'forgetFile' | 'removeFolder'> {
  const { db, library } = parts
  return {
    async forgetFile(request) {
      const path = resolve(request.path)
      const folders = filesAt(db, path).map(({ folder }) => folder)
      const runIds = runsHolding(db, { path })
      if (folders.length + runIds.length === 0)
        throw new UserError(`Footnote holds nothing of ${path}. Check the path.`)
      if (folders.length > 0) write(db, () => markForgotten(db, path, FORGOTTEN))
      library.folders.announce()
      return release(parts, runIds, ({ source }) => source === path)
    },

    async removeFolder(request) {
      const folder = resolve(request.folder)
      if (!findFolder(db, folder)) throw new UserError(`${folder} is not in the library. Check the path.`)
      await library.folders.remove(folder)
      return release(parts, runsHolding(db, { folder }), ({ via }) => via === 'folder')
    },
  }
}

async function release(parts: RunnerParts, runIds: string[], isMeant: (source: Source) => boolean): Promise<Keepers> {
  const { db, library } = parts
  const keeping = new Set<string>()
  for (const runId of runIds) {
    const { threadId, status } = runOf(db, runId)
    const sources = sourcesOfRun(db, runId).filter((source) => source.snapshotId !== null && isMeant(source))
    // A run that may still go on needs all that it has.
    if (!isFinished(status) || (await releaseUncited(parts, runId, sources)) > 0) keeping.add(threadId)
  }
  await library.erase()
  const threads = [...keeping].flatMap((threadId) => findThread(db, threadId) ?? [])
  return { keptBy: threads.map(({ threadId, title }) => ({ threadId, title })) }
}

/** Returns how many of `sources` the run cites, and so keeps. */
async function releaseUncited({ db, checkpoints }: RunnerParts, runId: string, sources: Source[]): Promise<number> {
  const shown = JSON.stringify(eventsAfter(db, runId, 0))
  const cited = new Set([...shown.matchAll(/"snapshotId":"(\w+)"/g)].map(([, id]) => id))
  const uncited = sources.filter(({ snapshotId }) => !cited.has(snapshotId ?? ''))

  // A passage reaches a prompt only under its document's name or title. What a model made of it may be anywhere after.
  const journal = journalTextOf(db, runId)
  const wasSeen = ({ snapshotId, name, details }: Source): boolean =>
    [snapshotId, basename(name), details?.title, findSnapshotHead(db, snapshotId ?? '')?.title].some(
      (sign) => sign && journal.includes(JSON.stringify(sign).slice(1, -1)),
    )
  if (uncited.some(wasSeen)) {
    await (await checkpoints()).deleteThread(runId)
    deleteCalls(db, runId)
  }
  write(db, () => releaseFromRun(db, runId, uncited, FORGOTTEN))
  return sources.length - uncited.length
}
