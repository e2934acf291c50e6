import type { Judgement } from '@shared/contract/judgement'
import { sentencesOf, textOf } from '@shared/report/reading'
import type { Report } from '@shared/report/schema'
import type { Cap } from '@shared/runs/cap'
import type { RunMessage, RunStatus, Usage } from '@shared/runs/events'
import { foldAll } from '@shared/runs/fold'
import { problemOf, resultOf, type RunResult } from '@shared/runs/result'
import { isFinished, wasCapped, type RunView } from '@shared/runs/view'
import type { Workspace } from '../../../workspace/types'
import type { RunIds } from '../lookup'
import { matchAnswer, MEASURE_NAMES, type Measure } from './measures'
import type { Task } from './suite'

type Measured = Partial<Record<Measure, number | boolean | null>>

/** Null is a missing value: it does not apply to the task, or could not be had. */
export interface Row extends Record<Measure, number | null> {
  id: string
  question: string
  status: RunStatus
  /** A cap cut the run short. */
  capped: boolean
  problem: string | null
}

/** A run as it ended, and as it stands with what its judge has used since. */
interface RunRecord {
  run: RunView
  withJudge: RunView
}

function recordOf(messages: RunMessage[]): RunRecord {
  const withJudge = foldAll(messages)
  const end = messages.findLastIndex(({ event }) => event.type === 'status')
  return { withJudge, run: isFinished(withJudge.status) ? foldAll(messages.slice(0, end + 1)) : withJudge }
}

function rowOf(task: Task, record: RunRecord, judgement: Judgement | null): Row {
  const { run } = record
  const measured: Measured = {
    ...run.metrics,
    ...judgeUseOf(record),
    ...(run.report && { ...scoresOf(run, run.report), ...measureReport(task, run.report) }),
    ...judgement?.grades,
    briefKeptAll: judgement?.brief && judgement.brief.dropped.length === 0,
    briefInventedNone: judgement?.brief && judgement.brief.invented.length === 0,
  }
  const values = MEASURE_NAMES.map((name) => [name, asNumber(measured[name] ?? null)])
  return {
    id: task.id,
    question: task.question,
    status: run.status,
    capped: wasCapped(run),
    ...(Object.fromEntries(values) as Record<Measure, number | null>),
    problem: [...problemsOf(run), ...(judgement?.problems ?? [])].join('\n') || null,
  }
}

export function tokensOf({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens
}

/** What went wrong in a run, such as the web being down. It still counts in the means, so this is shown beside it. */
function problemsOf(run: RunView): string[] {
  if (!isFinished(run.status)) return [problemOf(run)]
  return run.status === 'partial' ? (run.report?.notes ?? []) : []
}

function judgeUseOf({ run: { metrics: own }, withJudge: { metrics: all } }: RunRecord): Measured {
  return {
    judgeCalls: all.modelCalls - own.modelCalls,
    judgeTokens: tokensOf(all) - tokensOf(own),
    judgeCostUsd: all.costUsd === null || own.costUsd === null ? null : all.costUsd - own.costUsd,
  }
}

function scoresOf({ drafts }: RunView, { draftNumber }: Report): Measured {
  const scoreOf = (wanted: number | null): number | null =>
    drafts.find(({ number }) => number === wanted)?.critique?.score ?? null
  const [firstScore, finalScore] = [scoreOf(1), scoreOf(draftNumber)]
  return { firstScore, finalScore, lift: firstScore === null || finalScore === null ? null : finalScore - firstScore }
}

function measureReport({ question, answers, gold }: Task, { blocks, citations, writtenBy }: Report): Measured {
  const sentences = sentencesOf(blocks)
  const body = sentences.map(textOf).join(' ')
  const claims = sentences.filter(({ verdict }) => verdict !== null && verdict !== 'analysis')
  const cited = [...new Map(citations.map(({ source, name }) => [source, [source, name]])).values()]
  return {
    writtenByModel: writtenBy !== null,
    words: body.match(/\S+/g)?.length ?? 0,
    supported: shareOf(claims, ({ verdict }) => verdict === 'supported' || verdict === 'quoted'),
    goldRecall: shareOf(gold, (wanted) => cited.flat().includes(wanted)),
    goldPrecision: gold.length === 0 ? null : shareOf(cited, (names) => names.some((name) => gold.includes(name))),
    ...matchAnswer(question, answers, body),
  }
}

function shareOf<Item>(items: Item[], counts: (item: Item) => boolean): number | null {
  return items.length === 0 ? null : items.filter(counts).length / items.length
}

function asNumber(value: number | boolean | null): number | null {
  return value === null ? null : Number(Number(value).toFixed(8))
}

export interface Outcome {
  ids: RunIds
  row: Row
  /** Without the coverage, which would list the whole corpus again for each task. */
  result: Omit<RunResult, 'coverage'>
  judgement: Judgement | null
  /** By the run and its judge. */
  used: Usage
  hasReport: boolean
  /** Working on it again would change nothing. */
  isSettled: boolean
  metCap: boolean
}

/** Scores a run as it stands. Without a `judgeCap`, the judge is not asked anything new. */
export async function outcomeOf(workspace: Workspace, task: Task, ids: RunIds, judgeCap: Cap | null): Promise<Outcome> {
  const { threadId, runId } = ids
  const hasReport = isFinished(workspace.viewOf(runId).status)
  const judgement = hasReport ? await workspace.call('judgeRun', { runId, cap: judgeCap }) : null
  const markdown = hasReport
    ? String((await workspace.call('exportReport', { runId, format: 'md', isPlainText: true })).content)
    : ''

  const messages: RunMessage[] = []
  const stop = workspace.stream(runId, 0, (batch) => batch.forEach((message) => messages.push(message)))
  stop()
  const record = recordOf(messages)
  const row = rowOf(task, record, judgement)
  const { coverage: _, ...result } = resultOf(threadId, record.run, markdown)
  return {
    ids,
    row,
    result,
    judgement,
    used: record.withJudge.metrics,
    hasReport,
    isSettled: judgement?.heldBy === null,
    metCap: row.capped || judgement?.heldBy === 'cap',
  }
}
