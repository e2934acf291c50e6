import {
  EXPORT_FORMATS,
  isSheetFormat,
  USUAL_EXPORT,
  type exportCalls,
  type SheetFormat,
} from '@shared/contract/export'
import type { Handlers, Input, Output } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import type { Report } from '@shared/report/schema'
import type { RunView } from '@shared/runs/view'
import { reportOf } from '@shared/table/report'
import { tableOf } from '@shared/table/view'
import { fileNameFor, SHEET_WRITERS, WRITERS } from '../../export/formats'
import { prepare } from '../../export/prepare/prepare'
import type { Prepared } from '../../export/prepare/types'
import { sheetOfClaims, sheetOfTable } from '../../export/sheets/sheet'
import type { Host } from '../../platform/host'
import type { Database } from '../../store/database'
import type { EventLog } from '../event-log'
import { runOf } from '../find'

export interface ExportParts {
  db: Database
  log: EventLog
  host: Host
}

export function exportHandlers({ db, log, host }: ExportParts): Handlers<keyof typeof exportCalls> {
  function prepared({ runId, options = USUAL_EXPORT }: Input<'getRichText'>): Prepared {
    const run = runOf(db, runId)
    const view = log.viewOf(run.id)
    return prepare(reportIn(view), run.input.date, options, view.refresh)
  }

  async function exportSheet(runId: string, format: SheetFormat): Promise<Output<'exportReport'>> {
    const view = log.viewOf(runOf(db, runId).id)
    const [report, table] = [reportIn(view), tableOf(view.table)]
    const { render } = await SHEET_WRITERS[format]()
    return {
      fileName: fileNameFor(report.title, format),
      content: render(table ? sheetOfTable(table) : sheetOfClaims(report)),
    }
  }

  return {
    async exportReport({ format, outFolder, ...request }) {
      if (isSheetFormat(format)) return exportSheet(request.runId, format)
      const report = prepared(request)
      const { render } = await WRITERS[format]()
      return {
        fileName: fileNameFor(report.seo?.slug ?? report.title, EXPORT_FORMATS[format].extensions[0]),
        content: await render(report, { printPdf: (html) => host.printPdf(html, outFolder) }),
      }
    },

    async getRichText(request) {
      const report = prepared(request)
      const { render: renderRichText } = await import('../../export/formats/html/rich-text')
      const { renderText } = await import('../../export/formats/markdown')
      return { html: renderRichText(report), text: renderText(report) }
    },
  }
}

function reportIn(view: RunView): Report {
  const report = reportOf(view)
  if (report) return report
  throw new UserError('This research has no report yet. Resume it to finish one.')
}
