import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { isDeepStrictEqual } from 'node:util'
import type { Workspace } from '../../src/main/workspace/types'
import type { Ended } from './lanes'
import type { ShiftingFolder } from './shifting-folder'

const HOUR_MS = 3_600_000

// Each check yields what is wrong, so that one run of the benchmark shows every fault.

export async function* faultsOfRun(workspace: Workspace, folder: ShiftingFolder, run: Ended): AsyncIterable<string> {
  const { runId, report, task, metrics } = run
  const which = `${task.kind} ${runId}`
  for (const { snapshotId, start, end, quote, name } of report.citations) {
    const { text } = await workspace.call('getSnapshot', { snapshotId })
    if (text.slice(start, end) !== quote) yield `${which} misquotes ${name}`
  }

  const listed = new Set(report.coverage.map(({ source }) => source))
  const isOverFolder = run.folder !== null && task.kind !== 'ask'
  for (const file of run.picked ?? (isOverFolder ? folder.lasting : []))
    if (!listed.has(file)) yield `${which} does not account for ${file}`
  for (const { name, state, reason } of report.coverage)
    if (['skipped', 'unreadable'].includes(state) && !reason) yield `${which} gives no reason for ${name}`

  const { checkpoints } = await workspace.call('inspectRun', { runId })
  if (checkpoints.at(-1)?.next.length !== 0) yield `${which} has its checkpoints out of order`
  const calls = [...checkpoints.flatMap((checkpoint) => checkpoint.calls), ...run.usage]
  const durations = [metrics.seconds * 1000, ...calls.map(({ milliseconds }) => milliseconds)]
  if (durations.some((ms) => ms < 0 || ms > HOUR_MS)) yield `${which} counts a jump of the clock as time spent`
}

export async function* faultsOfIndex(workspace: Workspace, folder: ShiftingFolder): AsyncIterable<string> {
  const files = await workspace.call('listFiles', { folder: folder.path })
  const listed = new Set(files.map(({ path }) => path))
  for (const path of folder.marks.keys()) if (!listed.has(path)) yield `The index lacks ${path}`
  for (const { path, state, reason, snapshotId } of files) {
    const mark = folder.marks.get(path)
    if (mark === undefined) yield `The index still has ${path}`
    else if (snapshotId === null) yield `${path} is ${state}: ${reason}`
    else if (!(await workspace.call('getSnapshot', { snapshotId })).text.includes(mark)) yield `${path} is out of date`
  }
  const [status] = await workspace.call('listFolders', undefined)
  if (status?.problem) yield status.problem
  if (status?.embedded && status.embedded.done < status.embedded.total) yield 'Some files were never embedded'
  const [path, query = ''] = [...folder.marks].at(-1) ?? []
  const { hits, notes } = await workspace.call('searchLibrary', { folder: folder.path, query, limit: 10 })
  if (!hits.some(({ source }) => source === path)) yield `Search does not find ${path}`
  yield* notes
}

export function* faultsOfDatabase(home: string): Iterable<string> {
  const db = new Sqlite(join(home, 'footnote.db'), { readonly: true })
  const found = [db.pragma('integrity_check', { simple: true }), db.pragma('foreign_key_check')]
  db.close()
  if (!isDeepStrictEqual(found, ['ok', []])) yield `The database is damaged: ${JSON.stringify(found)}`
}
