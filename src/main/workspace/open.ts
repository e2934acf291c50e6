import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { dispatch } from '@shared/dispatch'
import type { Handlers } from '@shared/ipc'
import type { Host } from '../host'
import { indexFolder } from '../library/index-folder'
import { libraryHandlers } from '../library/handlers'
import { Library } from '../library/library'
import { createSearch } from '../library/search/search'
import { Builtin } from '../models/builtin/builtin'
import { Encoders } from '../models/encoders/encoders'
import { EventLog } from '../runs/event-log'
import { forgetHandlers } from '../runs/forget-handlers'
import { branchHandlers } from '../runs/inspector/branching'
import { inspectorHandlers } from '../runs/inspector/handlers'
import { reportHandlers } from '../runs/report-handlers'
import { reviewHandlers } from '../runs/review-handlers'
import { runHandlers } from '../runs/run-handlers'
import { Runner } from '../runs/runner'
import { ServiceFinder } from '../runs/services'
import { streamRun } from '../runs/stream'
import { threadHandlers } from '../runs/thread-handlers'
import { Throttle } from '../runs/throttle'
import { settingsHandlers } from '../settings/handlers'
import { Preferences } from '../settings/preferences'
import { Checkpoints } from '../store/checkpoints'
import { openDatabase } from '../store/database'
import { throwExplained } from '../store/failures'
import { RunLocks } from '../store/run-locks'
import type { Workspace, WorkspaceCall } from './types'

/** Each piece of news makes the window list a whole folder again. */
const LIBRARY_NEWS_MS = 500

export function openWorkspace(host: Host): Workspace {
  const db = openDatabase(join(host.home, 'footnote.db'))
  const log = new EventLog(db, host)
  const isLocalOnly = (): boolean => preferences.current().localOnly
  const encoders = new Encoders(db, host, isLocalOnly)
  const search = createSearch(db, encoders)
  const library = new Library(db, host, search)
  const builtin: Builtin = new Builtin(host, isLocalOnly)
  const preferences = new Preferences(db, host, builtin)
  const parts = {
    db,
    host,
    log,
    library,
    locks: new RunLocks(join(host.home, 'locks')),
    checkpoints: new Checkpoints(db),
  }
  const runner = new Runner(parts)
  const services = new ServiceFinder(host, preferences, builtin)

  const closing = new AbortController()
  const changes = new EventEmitter<{ threads: [] }>()
  const onChange = (): void => void changes.emit('threads')
  log.onStatusChange(onChange)

  const handlers: Handlers<WorkspaceCall> = {
    ...runHandlers({ ...parts, runner, preferences, services }),
    ...threadHandlers({ ...parts, runner, onChange }),
    ...reportHandlers({ db, log, services, signal: closing.signal }),
    ...libraryHandlers({ ...parts, signal: closing.signal }),
    ...forgetHandlers(parts),
    ...inspectorHandlers(parts),
    ...branchHandlers({ ...parts, runner, preferences, services }),
    ...reviewHandlers({ ...parts, services, signal: closing.signal }),
    ...settingsHandlers(preferences),
    ...services.handlers,
    ...builtin.handlers,
    ...encoders.handlers,
  }

  return {
    call: (name, input) => dispatch(handlers, name, input).catch(throwExplained),
    stream: (runId, afterSeq, listener) => streamRun({ db, log, runner }, runId, afterSeq, listener),
    onThreadsChanged(listener) {
      changes.on('threads', listener)
      return () => void changes.off('threads', listener)
    },
    watchLibrary(listener) {
      const changes = new Throttle(LIBRARY_NEWS_MS)
      library.folders.onChange(() => changes.run(listener))
      library.folders.watch()
      search.prepare(closing.signal).catch(() => undefined)
    },
    indexFolder: (folder, onProgress) => indexFolder(db, library, folder, { signal: closing.signal, onProgress }),
    async close() {
      closing.abort()
      await runner.stopAll()
      await Promise.all([library.close(), search.close(), services.close(), builtin.close()])
      db.close()
    },
  }
}
