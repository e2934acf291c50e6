import {
  EXPORT_FORMATS,
  isSheetFormat,
  USUAL_EXPORT,
  type exportCalls,
  type ExportOptions,
  type ExportSubject,
} from '@shared/contract/export'
import type { Handlers } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import type { Citation, QuotedTable, Report } from '@shared/report/schema'
import { editedDraft, isEdited, type RunView } from '@shared/runs/view'
import { modelsOf, reportOfTable, withOneScale } from '@shared/table/report'
import { tableOf, type Table } from '@shared/table/view'
import { fileNameFor, SHEET_WRITERS, WRITERS } from '../../export/formats'
import { prepare, warningOnClean, withoutPictures } from '../../export/prepare/prepare'
import type { Prepared } from '../../export/prepare/types'
import { sheetOfClaims, sheetOfTable } from '../../export/sheets/sheet'
import { quotedRowsAt } from '../../library/pages'
import type { Host } from '../../platform/host'
import type { Database } from '../../store/database'
import type { EventLog } from '../event-log'
import { runOf } from '../find'

export interface ExportParts {
  db: Database
  log: EventLog
  host: Host
}

/** What is to be exported. */
interface Shown {
  view: RunView
  date: string
  isClean: boolean
  report: Report
  table: Table | null
  /** Says which version it is, unless it is the one that was delivered. */
  version: string | null
}

export function exportHandlers({ db, log, host }: ExportParts): Handlers<keyof typeof exportCalls> {
  function shownIn(subject: ExportSubject, options: ExportOptions): Shown {
    const run = runOf(db, subject.runId)
    const view = log.viewOf(run.id)
    const { clean: isClean = view.task.kind === 'article' } = options
    const whole = tableOf(view.table)
    const table = whole && inOrder(whole, subject.rows)
    const version = table
      ? { report: reportOfTable(withOneScale(table), modelsOf(table, view), !isClean, subject.chart), version: null }
      : versionIn(view, subject)
    return { view, date: run.input.date, isClean, table, ...version }
  }

  function prepared({ view, date, isClean, report, version }: Shown, options: ExportOptions): Prepared {
    const background = {
      date,
      version,
      isArticle: view.task.kind === 'article',
      isEvidenceTable: view.table !== null,
      refresh: view.refresh,
      steering: view.timeline.flatMap((entry) => (entry.type === 'steering' ? entry.text : [])),
      tables: Object.fromEntries(report.citations.flatMap(rowsQuotedBy)),
    }
    return prepare(report, background, { ...options, clean: isClean })
  }

  function rowsQuotedBy(citation: Citation): [number, QuotedTable][] {
    const table = citation.region ? null : quotedRowsAt(db, citation)
    return table ? [[citation.number, table]] : []
  }

  return {
    async exportReport({ format, outFolder, isPlainText, options = USUAL_EXPORT, ...subject }) {
      const shown = shownIn(subject, options)
      const { report, table, isClean } = shown
      const fileName = fileNameFor(report.seo?.slug ?? report.title, EXPORT_FORMATS[format].extensions[0])
      if (isSheetFormat(format)) {
        const { render } = await SHEET_WRITERS[format]()
        return { fileName, content: render(table ? sheetOfTable(table, isClean) : sheetOfClaims(report, isClean)) }
      }
      // Pandoc's citations stand before the full stop, and its style decides the rest.
      const own: ExportOptions = format === 'pandoc' ? { ...options, style: 'author-date', quotes: false } : options
      const { render } = await WRITERS[format]()
      const whole = prepared(shown, own)
      return {
        fileName,
        content: await render(isPlainText ? withoutPictures(whole) : whole, {
          printPdf: (html) => host.printPdf(html, outFolder),
        }),
      }
    },

    getExportWarning({ format, options = USUAL_EXPORT, ...subject }) {
      const { report, isClean } = shownIn(subject, options)
      return isClean && format !== 'bibtex' && format !== 'csl-json' ? warningOnClean(report) : null
    },

    async getRichText({ options = USUAL_EXPORT, ...subject }) {
      const report = prepared(shownIn(subject, options), options)
      const { render: renderRichText } = await import('../../export/formats/html/rich-text')
      const { renderText } = await import('../../export/formats/markdown')
      return { html: renderRichText(report), text: renderText(withoutPictures(report)) }
    },
  }
}

function versionIn(view: RunView, { draft, edits }: ExportSubject): Pick<Shown, 'report' | 'version'> {
  const { report } = view
  if (!report) throw new UserError('This research has no report yet. Resume it to finish one.')
  if (draft === undefined) {
    return {
      report: view.edits[edits ?? -1]?.before ?? report,
      version: isEdited(view, edits) ? 'Edited by you.' : null,
    }
  }
  const left = editedDraft(view, draft)
  if (left) return { report: left, version: `Draft ${draft}.` }
  const earlier = view.drafts.find(({ number }) => number === draft)?.draft
  if (!earlier) throw new UserError(`This research has no draft ${draft}.`)
  // Retractions and coverage are worked out only for the draft that is delivered.
  const delivered = view.edits[0]?.before ?? report
  const retractions = new Map(delivered.citations.map(({ source, retracted }) => [source, retracted]))
  const citations = earlier.citations.map((one) => ({ ...one, retracted: retractions.get(one.source) }))
  const coverage = report.coverage.map((entry): Report['coverage'][number] => {
    if (citations.some(({ source }) => source === entry.source)) return { ...entry, state: 'cited' }
    return entry.state === 'cited' ? { ...entry, state: 'read' } : entry
  })
  return { report: { ...report, ...earlier, citations, coverage }, version: `Draft ${draft}.` }
}

function inOrder(table: Table, sources: string[] | undefined): Table {
  const bySource = new Map(table.rows.map((row) => [row.source, row]))
  return sources ? { ...table, rows: sources.flatMap((source) => bySource.get(source) ?? []) } : table
}
