import { shorten } from '@shared/format/words'
import { taskSchema } from '@shared/runs/tasks'
import { parseColumn } from '@shared/table/columns'
import { UPDATE_TABLE } from '@shared/table/schema'
import { runAndPrint, type RunOptions } from '../../frontends/cli/start-run'
import { parseArgument } from '../arguments'
import { UsageError, type ExitStatus } from '../exit'

interface Options extends RunOptions {
  column?: string[]
  goal?: string
}

export function run({ column = [], goal, ...options }: Options): Promise<ExitStatus> {
  const isNew = options.thread === undefined
  if (isNew && options.folder === undefined && options.file === undefined)
    throw new UsageError('Say which documents the table is of, with --folder DIR or --file FILE.')
  if (isNew && column.length === 0 && goal === undefined)
    throw new UsageError('Say what to ask of each document, with --column QUESTION or --goal TEXT.')

  const columns = column.map(parseColumn)
  const task = parseArgument(taskSchema, { kind: 'table', columns, proposes: goal !== undefined, reviews: false })
  const asked = shorten(columns.map(({ question }) => question).join(' · '), 1_000)
  return runAndPrint(goal ?? (asked || UPDATE_TABLE), task, options)
}
