import { resolve } from 'node:path'
import { reachesOut } from '@shared/depth'
import { UserError } from '@shared/errors'
import type { RunEvent } from '@shared/events'
import type { Input } from '@shared/ipc'
import type { RunView } from '@shared/run-view'
import { buildsOnReport, RESEARCH, type RunTask } from '@shared/tasks'
import { shorten } from '@shared/words'
import type { Host } from '../host'
import type { Preferences } from '../settings/preferences'
import type { Database } from '../store/database'
import { insertRun, type Run } from '../store/runs'
import { saveRunSources, type Source, sourcesOfRun } from '../store/sources'
import { insertThread } from '../store/threads'
import { approvedBriefOf } from './approved-brief'
import { admitAudit } from './audit-start'
import type { EventLog } from './event-log'
import { runOf, runsOf } from './find'
import { refuseUnpricedCap } from './forecast'
import { filesOfRefresh } from './refresh-start'
import { filesOfNextRun, refuseWithoutSources } from './run-sources'
import { statusEvent } from './runner'
import type { ServiceFinder, Services } from './services'
import { basisInTable, DOCUMENTS_ALONE, refuseEmptyTable } from './table-start'
import { latestReportAmong } from './context/thread-memory'
import { TITLE_LENGTH } from './threads/digest'

export interface StartParts {
  db: Database
  host: Pick<Host, 'now' | 'newId'>
  log: EventLog
  preferences: Preferences
  services: ServiceFinder
}

export interface PreparedRun {
  threadId: string
  runId: string
  services: Services
  /** Stores the run, and its thread if that is new. */
  create: () => Run
}

/** Checks a request and freezes the run's input. Bad input is refused before anything is stored. */
export async function prepareRun(parts: StartParts, given: Input<'run'>, newThreadId?: string): Promise<PreparedRun> {
  const request = await admitAudit(given)
  const { db, host, log } = parts
  const { question, skipClarifying, depth, task = RESEARCH } = request
  const reach = task.kind === 'table' ? DOCUMENTS_ALONE : request.reach
  const earlier = request.threadId === null ? [] : runsOf(db, request.threadId)
  const folder = request.folder === null ? null : resolve(request.folder)
  const picked = folder !== null && request.picked ? distinctPaths(request.picked) : null
  const added = distinctPaths(request.files)
  const { inherited, files } = (task.kind === 'refresh' ? filesOfRefresh : filesOfNextRun)(db, earlier, added)
  if (task.kind === 'table')
    refuseEmptyTable(task, folder !== null || files.length + inherited.length > 0, earlier, log)
  const basis = buildsOnReport(task) ? basisOf(parts, earlier, task, reachesOut(reach)) : null
  const needsNoSource =
    basis !== null ||
    task.kind === 'audit' ||
    (task.kind === 'ask' && (earlier.length > 0 || (folder === null && added.length === 0)))
  if (!needsNoSource) await refuseWithoutSources({ folder, files, inherited, reach })

  const services = await parts.services.forRun(reach, false)
  if (services.models === null && task.kind === 'research' && task.builds === 'revise')
    throw new UserError('Revising a report takes a model. Choose one in Settings, or research further instead.')
  if (services.models === null && task.kind === 'research' && task.builds === 'table')
    throw new UserError('Writing a report from a table takes a model. Choose one in Settings.')
  const { limits, acceptScore, ...settings } = parts.preferences.current()
  const cap = request.cap ?? settings.cap
  refuseUnpricedCap(cap, services.models)

  const { GRAPHS } = await import('../graphs/graphs')
  const threadId = request.threadId ?? newThreadId ?? host.newId()
  const runId = host.newId()
  const asked = { task, question, folder, picked, depth, reach, acceptScore }
  const input = {
    ...asked,
    pasted: request.pasted,
    files,
    skipClarifying,
    limits: limits[depth],
    date: localDateOf(host.now()),
  }
  const opening: RunEvent[] = [{ type: 'started', ...asked, files: added }, ...(basis ? [basis.event] : [])]

  function create(): Run {
    log.commit(runId, [...opening.map((event) => ({ key: event.type, event })), statusEvent('running')], () => {
      if (request.threadId === null)
        insertThread(db, threadId, shorten(question, TITLE_LENGTH), host.now().toISOString())
      else refuseWhileBusy(runsOf(db, threadId))
      insertRun(db, { id: runId, threadId, input, cap, graph: task.kind, graphVersion: GRAPHS[task.kind].version })
      saveRunSources(db, runId, [...inherited, ...(basis?.sources ?? [])])
    })
    return runOf(db, runId)
  }
  return { threadId, runId, services, create }
}

/** The thread's latest report, with the sources that its evidence is in. */
function basisOf(
  { db, log }: StartParts,
  earlier: Run[],
  task: RunTask,
  searchesWeb: boolean,
): { event: RunEvent; sources: Source[] } {
  if (task.kind === 'research' && task.builds === 'table') return basisInTable(db, log, earlier)
  const run = latestReportAmong(earlier)
  const view = run && log.viewOf(run.id)
  if (!run || !view?.report)
    throw new UserError('This thread has no finished report to build on. Research the question first.')
  const { title, blocks, citations } = view.report
  // Further research reads the user's files as they are now, and a refresh everything.
  const readsAgain = ({ via }: Source): boolean =>
    task.kind === 'refresh' ||
    (task.kind === 'research' && task.builds === 'further' && (via === 'folder' || via === 'dropped'))
  const question = view.basis?.question ?? view.question
  return {
    event: {
      type: 'based',
      question,
      // A goal that was written off the web may name the user's files, and web queries derive from the goal.
      goal: searchesWeb && !reachesOut(view.reach) ? question : goalOf(view),
      report: { title, blocks, citations },
    },
    sources: sourcesOfRun(db, run.id).filter((source) => !readsAgain(source)),
  }
}

function goalOf(view: RunView): string {
  return approvedBriefOf(view)?.goal ?? view.basis?.goal ?? view.question
}

function refuseWhileBusy(runs: Run[]): void {
  if (runs.some(({ status }) => status === 'running' || status === 'waiting')) {
    throw new UserError('This thread is still working on a question. Finish or stop that one first.')
  }
}

function distinctPaths(paths: string[]): string[] {
  return [...new Set(paths.map((path) => resolve(path)))]
}

function localDateOf(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}
