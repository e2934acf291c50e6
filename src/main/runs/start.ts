import { resolve } from 'node:path'
import type { Input } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import { shorten } from '@shared/format/words'
import { changeCap } from '@shared/runs/cap'
import { reachesOut } from '@shared/runs/depth'
import type { RunEvent } from '@shared/runs/events'
import { RESEARCH } from '@shared/runs/tasks'
import { distinctPaths, filesAfter, type Earlier, type Start } from '../agent/start'
import { FORGOTTEN, REMOVED, skipped } from '../library/files/file-problems'
import { inspectPath } from '../library/files/walk'
import type { Library } from '../library/library'
import type { Host } from '../platform/host'
import type { Preferences } from '../settings/preferences'
import type { Database } from '../store/database'
import { insertRun, type Run } from '../store/runs/runs'
import { saveRunSources, sourcesOfRun } from '../store/runs/sources'
import { insertThread } from '../store/runs/threads'
import { loadGraph } from '../workflows/load'
import { latestReportAmong, latestTableAmong } from './context/thread-memory'
import type { EventLog } from './event-log'
import { refuseCopies, runOf, runsOf } from './find'
import { refuseUnpricedCap } from './ledger'
import { statusEvent } from './runner'
import type { ServiceFinder, Services } from './services'
import { TITLE_LENGTH } from './threads/digest'

export interface StartParts {
  db: Database
  host: Pick<Host, 'now' | 'newId'>
  log: EventLog
  library: Library
  preferences: Preferences
  services: ServiceFinder
}

interface PreparedRun {
  threadId: string
  runId: string
  services: Services
  /** Stores the run, and its thread if that is new. */
  create: () => Run
}

/** Checks a request and freezes the run's input. Bad input is refused before anything is stored. */
export async function prepareRun(parts: StartParts, request: Input<'run'>, newThreadId?: string): Promise<PreparedRun> {
  const { db, host, log, library } = parts
  const { question, skipClarifying, depth } = request
  const earlier = earlierIn(parts, request.threadId)
  const usual = usualStart(request, earlier)
  const graph = await loadGraph(usual.task.kind)
  const start = (await graph.start?.(usual, earlier, request)) ?? usual
  const { task, folder, reach, pasted, added, files, basis } = start
  const isFolderNamed = request.isFolderNamed ?? !earlier.runs.some(({ input }) => input.folder === folder)
  await library.admit(isFolderNamed ? folder : null, added)
  const isForgotten = library.exclusions.byCopy()
  const inherited = start.inherited.map((source) =>
    isForgotten(source) ? { ...source, ...skipped(FORGOTTEN), details: undefined } : source,
  )
  if (!basis && !start.needsNoSource) await refuseWithoutSources({ ...start, inherited }, library)

  const services = await parts.services.forRun(reach, false)
  if (services.models === null && start.withoutModel) throw new UserError(start.withoutModel)
  if (services.models && basis) refuseCopies(library, [...basis.event.report.citations, ...basis.sources])
  const { limits, acceptScore, ...settings } = parts.preferences.current()
  const cap = changeCap(settings.cap, request.cap)
  refuseUnpricedCap(cap, services.models)

  const threadId = request.threadId ?? newThreadId ?? host.newId()
  const runId = host.newId()
  // The text of an audit is someone else's, and its @ signs mean nothing here.
  const mentioned = folder !== null && task.kind !== 'audit' ? await library.mentionedIn(question, folder) : null
  const picked = mentioned ?? (folder !== null && request.picked ? distinctPaths(request.picked) : null)
  const asked = { task, question, folder, picked, depth, reach, acceptScore }
  const input = { ...asked, pasted, files, skipClarifying, limits: limits[depth], date: localDateOf(host.now()) }
  const opening: RunEvent[] = [{ type: 'started', ...asked, files: added }, ...(basis ? [basis.event] : [])]

  function create(): Run {
    log.commit(runId, [...opening.map((event) => ({ key: event.type, event })), statusEvent('running')], () => {
      if (request.threadId === null)
        insertThread(db, threadId, shorten(question, TITLE_LENGTH), host.now().toISOString())
      else refuseWhileBusy(runsOf(db, threadId))
      insertRun(db, { id: runId, threadId, input, cap, graph: task.kind, graphVersion: graph.version })
      saveRunSources(db, runId, [...inherited, ...(basis?.sources ?? [])])
    })
    return runOf(db, runId)
  }
  return { threadId, runId, services, create }
}

function usualStart({ task = RESEARCH, folder, reach, files }: Input<'run'>, earlier: Earlier): Start {
  return { task, reach, folder: folder === null ? null : resolve(folder), ...filesAfter(earlier, files) }
}

function earlierIn({ db, log }: StartParts, threadId: string | null): Earlier {
  const runs = threadId === null ? [] : runsOf(db, threadId)
  const report = latestReportAmong(runs)
  return {
    runs,
    latestReport: () => report && { run: report, view: log.viewOf(report.id) },
    latestTable: () => latestTableAmong(runs, log),
    sourcesOf: ({ id }) => sourcesOfRun(db, id),
  }
}

function refuseWhileBusy(runs: Run[]): void {
  if (runs.some(({ status }) => status === 'running' || status === 'waiting')) {
    throw new UserError('This thread is still working on a question. Finish or stop that one first.')
  }
}

function localDateOf(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

/**
 * One usable document is enough to start: the report accounts for the others. The web does not stand in for documents
 * that were asked for, or a mistyped path would quietly become a web search.
 */
async function refuseWithoutSources({ folder, files, inherited, reach }: Start, library: Library): Promise<void> {
  const checked = reach.documents ? await Promise.all(files.map(inspectPath)) : []
  if (reach.documents && folder !== null) {
    const problem = await library.problemWith(folder)
    // A folder that the user removed is not a typing mistake, so a thread with the web on continues without it.
    if (problem !== REMOVED || !reachesOut(reach)) checked.unshift({ path: folder, kind: 'folder', problem })
  }
  if ((reach.documents && inherited.length > 0) || checked.some(({ problem }) => problem === null)) return
  if (checked.length > 0)
    throw new UserError(checked.map(({ path, problem }) => `${path} cannot be used. ${problem}`).join('\n'))
  if (!reachesOut(reach))
    throw new UserError('There are no documents to research. Choose a folder, add files, or turn the web on.')
}
