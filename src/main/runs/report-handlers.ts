import { UserError } from '@shared/errors'
import type { Handlers } from '@shared/ipc'
import { fileNameFor } from '../export/file-name'
import { toMarkdownReport } from '../export/markdown'
import type { Database } from '../store/database'
import { findSnapshot } from '../store/snapshots'
import type { EventLog } from './event-log'
import { runOf } from './run-handlers'

export function reportHandlers(db: Database, log: EventLog): Handlers<'exportReport' | 'getSnapshot'> {
  return {
    exportReport({ runId, format }) {
      const { report } = log.viewOf(runOf(db, runId).id)
      if (report === null) throw new UserError('This research has no report yet. Resume it to finish one.')
      return { fileName: fileNameFor(report.title, format), content: toMarkdownReport(report) }
    },

    getSnapshot({ snapshotId }) {
      const snapshot = findSnapshot(db, snapshotId)
      if (snapshot) return snapshot
      throw new UserError('The saved copy of this source is gone. Its thread may have been deleted.')
    },
  }
}
