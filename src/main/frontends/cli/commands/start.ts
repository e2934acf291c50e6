import { basename } from 'node:path'
import { text } from 'node:stream/consumers'
import { PASTED_NAME } from '@shared/audit/schema'
import { shorten } from '@shared/format/words'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import { shapeSchema, type Shape } from '@shared/research/shape'
import { fetchesLinks } from '@shared/runs/depth'
import { taskSchema, type TaskOf } from '@shared/runs/tasks'
import { EMPTY_RUN } from '@shared/runs/view'
import { parseColumn } from '@shared/table/columns'
import { UPDATE_TABLE } from '@shared/table/schema'
import { followRun } from '../follow-run'
import { parseArgument } from '../inputs'
import { findThread } from '../lookup'
import { UsageError, type ExitStatus } from '../output'
import { endWithResult } from '../print-result'
import { namesDocuments, requestOf, runAndPrint, type RunOptions } from '../start-run'
import { withWorkspace } from '../with-workspace'

interface ResearchOptions extends RunOptions, Omit<Shape, 'outline'> {
  revise?: boolean
  fromTable?: boolean
  outline?: string
}

export async function startResearch(question: string, options: ResearchOptions): Promise<ExitStatus> {
  if (options.revise && options.thread === undefined) throw new UsageError('Say whose report to revise, with --thread.')
  if (options.fromTable && options.thread === undefined) throw new UsageError('Say whose table to use, with --thread.')
  const shape = await shapeFrom(options)
  if (options.fromTable) return runAndPrint(question, { kind: 'research', builds: 'table', shape }, options)
  const builds = options.thread === undefined ? undefined : options.revise ? 'revise' : 'further'
  return runAndPrint(question, { kind: 'research', builds, shape }, options)
}

/** It holds only what was given, so that the rest can come from the thread. */
async function shapeFrom({ outline: source, length, audience, language }: ResearchOptions): Promise<Shape | undefined> {
  if (source === '') throw new UsageError('Give --outline a file, or the name of a ready outline.')
  const outline =
    source && (await withWorkspace((workspace) => workspace.call('readOutline', { source, isDocument: false })))
  const given = Object.entries({ outline, length, audience, language }).filter(([, value]) => value !== undefined)
  return given.length === 0 ? undefined : parseArgument(shapeSchema, Object.fromEntries(given))
}

/** It never waits, so it has only the tools that may run unasked. */
export function startAsk(question: string, options: RunOptions): Promise<ExitStatus> {
  return runAndPrint(
    question,
    { kind: 'ask', isAttended: false, shareDocuments: options.shareDocuments ?? false },
    options,
  )
}

type ArticleOptions = RunOptions & Pick<TaskOf<'article'>, 'audience' | 'tone' | 'length'>

export async function startArticle(topic: string | undefined, options: ArticleOptions): Promise<ExitStatus> {
  const { thread, audience, tone, length } = options
  const task = parseArgument(taskSchema, { kind: 'article', audience, tone, length, fromReport: thread !== undefined })
  if (topic !== undefined) return runAndPrint(topic, task, options)
  if (thread === undefined) throw new UsageError('Give a topic, or --thread to write from that thread’s report.')
  const subject = await withWorkspace(async (workspace) => {
    const { title, reportRunId } = await findThread(workspace, thread)
    return (reportRunId && workspace.viewOf(reportRunId).report?.title) || title
  })
  return runAndPrint(subject, task, options)
}

interface TableOptions extends RunOptions {
  column?: string[]
  goal?: string
}

export function startTable({ column = [], goal, ...options }: TableOptions): Promise<ExitStatus> {
  const isNew = options.thread === undefined
  if (isNew && !namesDocuments(options))
    throw new UsageError('Say which documents the table is of, with --folder DIR or --file FILE, or --project NAME.')
  if (isNew && column.length === 0 && goal === undefined)
    throw new UsageError('Say what to ask of each document, with --column QUESTION or --goal TEXT.')

  const columns = column.map(parseColumn)
  const task = parseArgument(taskSchema, { kind: 'table', columns, proposes: goal !== undefined, reviews: false })
  const asked = shorten(columns.map(({ question }) => question).join(' · '), 1_000)
  return runAndPrint(goal ?? (asked || UPDATE_TABLE), task, options)
}

export async function startAudit(file: string, options: RunOptions): Promise<ExitStatus> {
  if (file !== '-') return runAndPrint(`Audit of ${basename(file)}`, { kind: 'audit', file }, options)
  const pasted = await text(process.stdin)
  return runAndPrint(`Audit of ${PASTED_NAME.toLowerCase()}`, { kind: 'audit', file: null }, { ...options, pasted })
}

/** Searches where the report's own run searched, not where later turns did, unless the options say otherwise. */
export function startRefresh(thread: string, options: RunOptions): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const { threadId, reportRunId } = await findThread(workspace, thread)
    const { sharesDocuments } = await workspace.call('getThread', { threadId })
    const { reach: before } = reportRunId === null ? EMPTY_RUN : workspace.viewOf(reportRunId)
    const task = { kind: 'refresh', shareDocuments: options.shareDocuments ?? sharesDocuments } as const
    const request = await requestOf(workspace, REFRESH_REPORT, task, { ...options, thread })
    const isNamed = namesDocuments(options)
    const reach = {
      documents: before.documents || isNamed,
      web: options.web ?? (!isNamed && before.web),
      scholarly: options.scholarly ?? (!isNamed && options.web !== false && before.scholarly),
      links: options.web ?? fetchesLinks(before),
      sites: request.reach.sites ?? before.sites,
    }
    const ids = await workspace.call('run', { ...request, reach })
    const view = await followRun(workspace, ids.runId, EMPTY_RUN, options)
    return endWithResult(workspace, ids, view, options)
  })
}
