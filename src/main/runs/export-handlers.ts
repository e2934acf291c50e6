import { UserError } from '@shared/errors'
import { EXPORT_FORMATS, type exportCalls, USUAL_EXPORT } from '@shared/export'
import type { Handlers, Input } from '@shared/ipc'
import { fileNameFor } from '../export/file-name'
import { WRITERS } from '../export/formats'
import { prepare } from '../export/prepare/prepare'
import type { Prepared } from '../export/prepare/types'
import type { Host } from '../host'
import type { Database } from '../store/database'
import type { EventLog } from './event-log'
import { runOf } from './find'

export interface ExportParts {
  db: Database
  log: EventLog
  host: Host
}

export function exportHandlers({ db, log, host }: ExportParts): Handlers<keyof typeof exportCalls> {
  function prepared({ runId, options = USUAL_EXPORT }: Input<'getRichText'>): Prepared {
    const run = runOf(db, runId)
    const { report } = log.viewOf(run.id)
    if (report === null) throw new UserError('This research has no report yet. Resume it to finish one.')
    return prepare(report, run.input.date, options)
  }

  return {
    async exportReport({ format, ...request }) {
      const report = prepared(request)
      const { render } = await WRITERS[format]()
      return {
        fileName: fileNameFor(report.seo?.slug ?? report.title, EXPORT_FORMATS[format].extensions[0]),
        content: await render(report, host),
      }
    },

    async getRichText(request) {
      const report = prepared(request)
      const { render: renderRichText } = await import('../export/formats/html/rich-text')
      const { renderText } = await import('../export/formats/markdown')
      return { html: renderRichText(report), text: renderText(report) }
    },
  }
}
