import { basename, resolve, sep } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { UserError } from '@shared/errors'
import type { Handlers, Output } from '@shared/ipc'
import { foldAll } from '@shared/run-fold'
import { isFinished } from '@shared/run-view'
import { tableOf } from '@shared/table/view'
import { prefixWithin } from '../../is-within'
import { FORGOTTEN } from '../../library/file-problems'
import { deleteCalls, journalTextOf } from '../../store/calls'
import { type Database, write } from '../../store/database'
import { eraseStepDetails, outlineEvents } from '../../store/events'
import { filesAt, filesUnder, markForgotten } from '../../store/folder-files'
import { findFolder, runsOfFolder } from '../../store/folders'
import { findRun } from '../../store/runs'
import { findSnapshotHead } from '../../store/snapshots'
import { releaseFromRun, runsHolding, type Source, sourcesOfRun } from '../../store/sources'
import { eraseTableRows } from '../../store/table-rows'
import { findThread } from '../../store/threads'
import type { RunnerParts } from '../runner'

type Keepers = Output<'forgetFile'>

/** Each is a search through a whole journal. */
const SOURCES_A_STEP = 20

/** Takes a source's text out of the library, and out of every thread that does not need it. */
export function forgetHandlers(parts: RunnerParts): Handlers<'forgetFile' | 'removeFolder'> {
  const { db, library } = parts
  return {
    /** A directory stands for the files that are in it now. */
    async forgetFile(request) {
      const path = resolve(request.path)
      const files = filesUnder(db, path)
      const snapshotIds = new Set(files.flatMap(({ snapshotId }) => snapshotId ?? []))
      const runIds = runsHolding(db, path, [...snapshotIds])
      if (files.length + runIds.length === 0) throw new UserError(`Footnote holds nothing of ${path}. Check the path.`)
      // A run knows a file by the path that it had then.
      const wasMovedHere = ({ source, via, snapshotId }: Source): boolean =>
        via === 'folder' &&
        snapshotIds.has(snapshotId ?? '') &&
        !filesAt(db, source).some((file) => file.snapshotId === snapshotId)

      return library.erase(() => {
        write(db, () => markForgotten(db, files, FORGOTTEN))
        library.folders.announce()
        return release(parts, runIds, (one) => (one.source + sep).startsWith(prefixWithin(path)) || wasMovedHere(one))
      })
    },

    async removeFolder(request) {
      const folder = resolve(request.folder)
      if (!findFolder(db, folder)) throw new UserError(`${folder} is not in the library. Check the path.`)
      return library.erase(async () => {
        await library.folders.remove(folder)
        return release(parts, runsOfFolder(db, folder), ({ via }) => via === 'folder')
      })
    },
  }
}

async function release(parts: RunnerParts, runIds: string[], isMeant: (source: Source) => boolean): Promise<Keepers> {
  const { db } = parts
  const keeping = new Set<string>()
  for (const runId of runIds) {
    await setImmediate()
    const run = findRun(db, runId)
    const sources = sourcesOfRun(db, runId).filter((source) => source.snapshotId !== null && isMeant(source))
    if (!run || sources.length === 0) continue
    // A run that may still go on needs all that it has.
    if (!isFinished(run.status) || (await releaseUncited(parts, runId, sources)) > 0) keeping.add(run.threadId)
  }
  const threads = [...keeping].flatMap((threadId) => findThread(db, threadId) ?? [])
  return { keptBy: threads.map(({ threadId, title }) => ({ threadId, title })) }
}

/** Returns how many of `sources` the run cites, and so keeps. */
async function releaseUncited({ db, checkpoints }: RunnerParts, runId: string, sources: Source[]): Promise<number> {
  const events = outlineEvents(db, runId)
  const rows = tableOf(foldAll(events).table)?.rows ?? []
  const answered = rows.filter(({ cells }) => cells.some((cell) => (cell.original ?? cell).value !== null))
  // Coverage names every source, cited or not, and so does a table's layout.
  const shown = JSON.stringify([events, answered], (key, value: unknown) =>
    key === 'coverage' || key === 'layout' ? null : value,
  )
  const cited = new Set([...shown.matchAll(/"snapshotId":"(\w+)"/g)].map(([, id]) => id))
  const uncited = sources.filter(({ snapshotId }) => !cited.has(snapshotId ?? ''))

  const wasSeen = await sawAnyOf(db, runId, uncited)
  if (wasSeen) await (await checkpoints()).deleteThread(runId)
  write(db, () => {
    if (!findRun(db, runId)) return
    // What a model made of a passage may be anywhere after it.
    if (wasSeen) {
      deleteCalls(db, runId)
      eraseStepDetails(db, runId)
    }
    releaseFromRun(db, runId, uncited, FORGOTTEN)
    const released = new Set(uncited.map(({ source }) => source))
    eraseTableRows(
      db,
      runId,
      rows.flatMap(({ source }, index) => (released.has(source) ? index : [])),
      FORGOTTEN,
    )
  })
  return sources.length - uncited.length
}

/** A passage reaches a prompt only under its document's name or title. */
async function sawAnyOf(db: Database, runId: string, sources: Source[]): Promise<boolean> {
  const journal = journalTextOf(db, runId)
  for (const [index, { snapshotId, name, details }] of sources.entries()) {
    if (index % SOURCES_A_STEP === 0) await setImmediate()
    const signs = [snapshotId, basename(name), details?.title, findSnapshotHead(db, snapshotId ?? '')?.title]
    if (signs.some((sign) => sign && journal.includes(JSON.stringify(sign).slice(1, -1)))) return true
  }
  return false
}
