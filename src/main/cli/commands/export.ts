import { extname } from 'node:path'
import { type ExportFormat, exportFormatSchema, type ExportOptions, formatOfFile } from '@shared/export'
import { writeWhole } from '../../write-whole'
import { EXIT, type ExitStatus, UsageError } from '../exit'
import { findLatestRun } from '../find-thread'
import { type JsonOption, printJson, tell } from '../output'
import { withWorkspace } from '../with-workspace'

interface Options extends JsonOption, ExportOptions {
  format?: ExportFormat
  out: string
}

export function run(thread: string, { format: given, out, style, quotes, paper, json }: Options): Promise<ExitStatus> {
  const format = given ?? formatFor(out)
  return withWorkspace(async (workspace) => {
    const { threadId, runId } = await findLatestRun(workspace, thread)
    const { content } = await workspace.call('exportReport', { runId, format, options: { style, quotes, paper } })
    await writeWhole(out, content)
    if (json) await printJson({ threadId, format, out })
    else tell(`Wrote ${out}`)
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
