import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { dispatch, type CallName, type Handlers, type Input } from '@shared/contract/ipc'
import type { ThreadSummary } from '@shared/contract/threads'
import { UserError } from '@shared/errors'
import { libraryHandlers } from '../library/handlers'
import { Library } from '../library/library'
import { createSearch } from '../library/search/search'
import { Registry } from '../mcp/definitions'
import { mcpHandlers } from '../mcp/handlers'
import { McpServers } from '../mcp/servers'
import { Builtin } from '../models/builtin/builtin'
import { Encoders } from '../models/encoders/encoders'
import { describeFileProblem } from '../platform/files'
import type { Host } from '../platform/host'
import { EventLog } from '../runs/event-log'
import { runOf } from '../runs/find'
import { finishErasing, forgetHandlers } from '../runs/handlers/forget'
import { runHandlers } from '../runs/handlers/run'
import { projectHandlers } from '../runs/projects/handlers'
import { Runner } from '../runs/runner'
import { ServiceFinder } from '../runs/services'
import { Streams } from '../runs/stream'
import { threadHandlers } from '../runs/threads/handlers'
import { Trash } from '../runs/threads/trash'
import { Throttle } from '../runs/throttle'
import { Preferences, settingsHandlers } from '../settings/preferences'
import { Secrets } from '../settings/secrets'
import { DATABASE } from '../store/copies'
import { DataFolder } from '../store/data-folder'
import { openDatabase, type Database } from '../store/database'
import { countNotes } from '../store/notes'
import { RunLocks, type RunLock } from '../store/runs/run-locks'
import { findThread, revisionOfThreads } from '../store/runs/threads'
import { dataHandlers } from './data-handlers'
import { readingDefaults } from './reading-defaults'
import type { Workspace, WorkspaceCall } from './types'

/** Change notices are throttled, since each makes the window list a whole folder again. */
const LIBRARY_NEWS_MS = 500
/** How often a workspace that stays open looks whether its automatic copy is due. */
const COPY_CHECK_MS = 60_000

/** How soon a thread that another process has started or finished is noticed. */
const THREAD_NEWS_MS = 1_000

/** These change files too, so a database that refuses writes would stop them only half-way. */
const ERASING: WorkspaceCall[] = [
  'deleteThread',
  'trashThread',
  'deleteNote',
  'forgetFile',
  'removeFolder',
  'deleteProject',
  'removeProjectSource',
]

/** `store` holds the threads and the library. Settings, keys and models always come from the data folder. */
export function openWorkspace(host: Host, store: string = host.home): Workspace {
  const data = new DataFolder(host)
  const settingsDb = data.db
  const db = store === host.home ? settingsDb : openDatabase(join(store, DATABASE))
  const log = new EventLog(db, host)
  const isLocalOnly = (): boolean => preferences.current().localOnly
  const encoders = new Encoders(settingsDb, host, isLocalOnly)
  const search = createSearch(db, encoders, () => host.now())
  const library = new Library(db, host, search, store, () => readingDefaults(host, preferences.current().ocrLanguage))
  const builtin: Builtin = new Builtin(host, isLocalOnly)
  const preferences: Preferences = new Preferences(settingsDb, host, builtin)
  const parts = {
    db,
    host,
    log,
    library,
    locks: new RunLocks(join(store, 'locks')),
    checkpoints: once(async () => new (await import('../store/runs/checkpoints')).Checkpoints(db)),
  }
  const runner = new Runner(parts)
  const registry = new Registry(db, host, new Secrets(host))
  try {
    preferences.moveLoginToKeys()
    registry.moveTargetsToKeys()
  } catch {
    // If the disk cannot be written, the secrets keep working from the database and are moved at a later start.
  }
  const mcp = new McpServers({ db, host, registry, isLocalOnly })
  const services = new ServiceFinder(host, preferences, builtin, mcp, encoders.checker)

  const closing = new AbortController()
  const changes = new EventEmitter<{ threads: [moved?: ThreadSummary] }>()
  const onChange = (): void => void changes.emit('threads')
  log.onStatusChange((runId) => changes.emit('threads', findThread(db, runOf(db, runId).threadId)))
  const streams = new Streams({ db, log, runner })
  const trash = new Trash({ ...parts, runner, onChange })

  const handlers: Handlers<WorkspaceCall> = {
    ...runHandlers({ ...parts, runner, preferences, services }),
    ...threadHandlers({ ...parts, runner, onChange }, trash),
    ...projectHandlers({ ...parts, runner, onChange, services, signal: closing.signal }, trash),
    ...checkHandlers(services, closing.signal),
    ...libraryHandlers({ ...parts, signal: closing.signal }),
    ...onDemand(['exportReport', 'getExportWarning', 'getRichText'], async () =>
      (await import('../runs/handlers/export')).exportHandlers(parts),
    ),
    ...forgetHandlers(parts),
    ...onDemand(['listOutlines', 'readOutline'], async () =>
      (await import('./outline-handlers')).outlineHandlers(host, library),
    ),
    ...dataHandlers(host, data, library),
    ...onDemand(['inspectRun', 'getCall', 'getCheckpoint'], async () =>
      (await import('../runs/inspector/handlers')).inspectorHandlers(parts),
    ),
    ...onDemand(['forkRun'], async () =>
      (await import('../runs/inspector/forking')).forkHandlers({ ...parts, runner, preferences, services }),
    ),
    ...onDemand(
      [
        'editReport',
        'checkEdits',
        'reviewSentence',
        'undoEdit',
        'restoreVersion',
        'findCitations',
        'citeRange',
        'proposeChange',
        'acceptChange',
        'dropChange',
        'chooseDraft',
        'addAnswerToReport',
      ],
      async () =>
        (await import('../runs/edits/handlers')).editingHandlers({ ...parts, services, signal: closing.signal }),
    ),
    // The sidebar asks for this one as the window opens.
    countNotes: ({ projectId }) => countNotes(db, projectId),
    ...onDemand(
      [
        'saveNote',
        'listNotes',
        'changeNote',
        'deleteNote',
        'addNoteToReport',
        'countCitingThreads',
        'listCitingSentences',
      ],
      async () => (await import('../runs/notes/handlers')).noteHandlers(parts),
    ),
    ...onDemand(['correctCell', 'restoreCell'], async () =>
      (await import('../runs/handlers/table')).tableHandlers(parts),
    ),
    ...onDemand(['judgeRun'], async () =>
      (await import('../runs/handlers/judge')).judgeHandlers({ ...parts, services, signal: closing.signal }),
    ),
    ...settingsHandlers(preferences, (before) => {
      if (before.ocrLanguage !== preferences.current().ocrLanguage) library.folders.rescanAll()
      return mcp.prune()
    }),
    ...mcpHandlers({ db, registry }, mcp),
    ...services.handlers,
    ...builtin.handlers,
    ...encoders.handlers,
  }

  const copying = setInterval(() => void data.keepCopy(), COPY_CHECK_MS).unref()
  let polling: NodeJS.Timeout | undefined
  const explain = (error: unknown): never => data.explain(error)
  const explained = <Result>(work: () => Result): Result => {
    try {
      return work()
    } catch (error) {
      return explain(error)
    }
  }

  return {
    async call(name, input) {
      if (ERASING.includes(name)) data.requireWritable()
      return dispatch(handlers, name, input).catch(explain)
    },
    damage: () => (data.isDamaged ? data.describeDamage() : null),
    requireAlone: () => data.requireAlone(),
    setAside: () => library.setAside(),
    // Another process's erasure may be under way.
    finishErasing: async () =>
      data.isWritable && data.wasAlone ? finishErasing(parts).catch(() => undefined) : undefined,
    stream: (runId, afterSeq, listener) => explained(() => streams.open(runId, afterSeq, listener)),
    viewOf: (runId) =>
      explained(() => {
        runOf(db, runId)
        runner.recoverOrphans()
        return log.viewOf(runId)
      }),
    hosted: once(
      async () => new (await import('../runs/hosted')).HostedRuns({ ...parts, runner, preferences, services }),
    ),
    async restrict(restriction) {
      const { RestrictedSession } = await import('../runs/restricted/session')
      const all = { ...parts, runner, preferences, services, signal: closing.signal }
      return RestrictedSession.open(all, restriction).catch(explain)
    },
    onThreadsChanged(listener) {
      changes.on('threads', listener)
      polling ??= pollThreads(db, onChange)
      return () => void changes.off('threads', listener)
    },
    watchLibrary(listener) {
      if (!data.isWritable) return
      const changes = new Throttle(LIBRARY_NEWS_MS)
      library.folders.onChange(() => changes.run(listener))
      library.folders.watch()
      finishErasing(parts).catch(() => undefined)
      search.prepare(closing.signal).catch(() => undefined)
    },
    async indexFolder(wanted, onProgress, isEmbedded) {
      const { indexFolder } = await import('../library/indexing/index-folder')
      return indexFolder(db, library, wanted, { signal: closing.signal, onProgress, isEmbedded }).catch(explain)
    },
    async close() {
      closing.abort()
      clearInterval(copying)
      clearInterval(polling)
      streams.close()
      await runner.stopAll()
      await trash.close()
      await Promise.all([library.close(), search.close(), services.close(), mcp.close(), builtin.close()])
      if (db !== settingsDb) db.close()
      await data.close()
    },
  }
}

function pollThreads(db: Database, onChange: () => void): NodeJS.Timeout {
  let seen: string | undefined
  function poll(): void {
    try {
      const revision = revisionOfThreads(db)
      if (revision !== (seen ?? revision)) onChange()
      seen = revision
    } catch {
      // A database that cannot be read is reported by the next call.
    }
  }
  poll()
  return setInterval(poll, THREAD_NEWS_MS).unref()
}

/** Loads at the first use, and only then. */
function once<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loading: Promise<Value> | undefined
  return () => (loading ??= load())
}

/** Handlers whose code is slow to load, and which the window does not need in order to open. */
function onDemand<Names extends CallName>(
  names: Names[],
  load: () => Promise<Handlers<NoInfer<Names>>>,
): Handlers<Names> {
  const loaded = once(load)
  const handlerOf = (name: Names) => async (input: Input<Names>) => (await loaded())[name](input)
  // The compiler cannot see that the keys are exactly `names`.
  return Object.fromEntries(names.map((name) => [name, handlerOf(name)])) as unknown as Handlers<Names>
}

/** `signal` aborts when the workspace closes. */
function checkHandlers(services: ServiceFinder, signal: AbortSignal): Handlers<'checkClaims'> {
  return {
    async checkClaims({ pairs }) {
      const { checkPairs } = await import('../claims/pairs')
      const { checker } = services
      const model = (await services.models())?.writer ?? null
      if (model === null) await checker.prepare(signal)
      return checkPairs(pairs, { model, checker }, signal)
    },
  }
}

/** Works in a workspace whose threads and library are in `store`, apart from the user's own. One process at a time. */
export async function inWorkspaceApart<Result>(
  host: Host,
  store: string,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const lock = claim(store)
  try {
    const workspace = openWorkspace(host, store)
    return await work(workspace).finally(() => workspace.close())
  } finally {
    lock.release()
  }
}

function claim(store: string): RunLock {
  let lock: RunLock | null
  try {
    lock = new RunLocks(join(store, 'locks')).acquire('store', 0)
  } catch (error) {
    throw new UserError(`Could not write in ${store}. ${describeFileProblem(error)}`)
  }
  if (lock) return lock
  throw new UserError(`Another command is working in ${store}. Let it finish, or stop it.`)
}
