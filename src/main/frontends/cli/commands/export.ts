import { dirname, extname, join } from 'node:path'
import {
  exportFormatSchema,
  formatOfFile,
  isSheetFormat,
  type ExportFormat,
  type ExportOptions,
} from '@shared/contract/export'
import { UserError } from '@shared/errors'
import { writeUserFile } from '../../../platform/files'
import { findLatestRun } from '../lookup'
import { EXIT, printJson, tell, UsageError, type ExitStatus, type JsonOption } from '../output'
import { withWorkspace } from '../with-workspace'

interface Options extends JsonOption, ExportOptions {
  format?: ExportFormat
  report?: boolean
  review?: boolean
  out?: string
  outDir?: string
}

export function run(
  thread: string,
  { format: given, report, out, outDir, clean, review, style, quotes, paper, json }: Options,
): Promise<ExitStatus> {
  const place = out ?? outDir
  if (place === undefined) throw new UsageError('Say where to write it, with --out FILE or --out-dir DIR.')
  const format = given ?? formatFor(out ?? '')
  return withWorkspace(async (workspace) => {
    const { threadId, runId: latest } = await findLatestRun(workspace, thread)
    const { reportRunId, tableRunId, task } = await workspace.call('getThread', { threadId })
    if (report && reportRunId === null) throw new UserError('This thread has no finished report. Leave out --report.')
    // A question or a report may have come after the table, and a run that is to add to it has no table until it starts.
    const runId = (report && reportRunId) || ((isSheetFormat(format) || task.kind === 'table') && tableRunId) || latest
    const options = { clean: review ? false : clean, style, quotes, paper }
    const warning = await workspace.call('getExportWarning', { runId, format, options })
    if (warning !== null) tell(`Warning: ${warning} Export with --review to see which.`)
    const outFolder = out === undefined ? place : dirname(out)
    const { fileName, content } = await workspace.call('exportReport', { runId, format, options, outFolder })
    const path = out ?? join(place, fileName)
    await writeUserFile(path, content)
    if (json) await printJson({ threadId, format, out: path, ...(warning !== null && { warning }) })
    else tell(`Wrote ${path}`)
    return EXIT.done
  })
}

function formatFor(out: string): ExportFormat {
  const extension = extname(out)
  const format = ['', '.txt'].includes(extension) ? 'md' : formatOfFile(out)
  if (format) return format
  throw new UsageError(
    `Footnote writes no ${extension} files. Name a format with --format: ${exportFormatSchema.options.join(', ')}.`,
  )
}
