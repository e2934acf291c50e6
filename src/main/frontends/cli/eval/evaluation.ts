import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { describeMetrics } from '@shared/contract/model-words'
import { countOf, shorten } from '@shared/format/words'
import type { Cap } from '@shared/runs/cap'
import type { Usage } from '@shared/runs/events'
import { RESEARCH } from '@shared/runs/tasks'
import { isFinished, isStopped } from '@shared/runs/view'
import { untilAborted } from '../../../platform/time'
import type { Workspace } from '../../../workspace/types'
import { followUntil } from '../follow-run'
import type { RunIds } from '../lookup'
import { tell } from '../output'
import { requestOf, type RunOptions } from '../start-run'
import { outcomeOf, tokensOf, type Outcome } from './row'
import type { Task } from './suite'

const AGAIN = 'Nothing is lost: run the command again to go on.'
const AT_CAP = { isFailure: false, reason: 'The suite’s cap allows no more. Run it again with a higher one to go on.' }
const STOPPED = { isFailure: true, reason: `Stopped. ${AGAIN}` }

/** Why the suite was not finished. */
interface Halt {
  reason: string
  isFailure: boolean
}

interface Pace {
  /** In seconds. */
  delay: number
  signal: AbortSignal
  onOutcome: () => Promise<void>
}

/** Works through a suite. Its only record is the workspace's runs, each of which is known by its question. */
export class Evaluation {
  private readonly done = new Map<Task, Outcome>()
  /** Usage by run, including runs whose questions have since been removed from the suite. */
  private readonly used = new Map<string, Usage>()

  private constructor(
    private readonly workspace: Workspace,
    private readonly tasks: Task[],
    private readonly caps: { suite: Cap; perRun: Cap },
    private readonly options: RunOptions,
  ) {}

  /** Finds what has been done so far. Spends nothing. */
  static async open(workspace: Workspace, tasks: Task[], cap: Cap, options: RunOptions): Promise<Evaluation> {
    const { settings } = await workspace.call('getSettings', undefined)
    const evaluation = new Evaluation(workspace, tasks, { suite: cap, perRun: settings.cap }, options)
    for (const { threadId } of (await workspace.call('listThreads', undefined)).toReversed()) {
      const [runId = ''] = (await workspace.call('getThread', { threadId })).runIds
      const { question, metrics } = workspace.viewOf(runId)
      const task = tasks.find((one) => one.question === question && !evaluation.done.has(one))
      if (task) await evaluation.score(task, { threadId, runId }, null)
      else evaluation.used.set(runId, metrics)
    }
    return evaluation
  }

  /** Of every task that has been started, in the suite's order. */
  get outcomes(): Outcome[] {
    return this.tasks.flatMap((task) => this.done.get(task) ?? [])
  }

  /** Returns null if all of `tasks` are finished. A failed task does not stop the others. */
  async work(tasks: Task[], { delay, signal, onOutcome }: Pace): Promise<Halt | null> {
    const open = tasks.filter((task) => !this.done.get(task)?.isSettled)
    if (open.length < tasks.length) tell(`Keeping ${countOf(tasks.length - open.length, 'finished task')}.`)
    for (const task of open) {
      if (task !== open[0]) await sleep(delay * 1000, null, { signal }).catch(() => null)
      if (signal.aborted) return STOPPED
      const earlier = this.done.get(task)?.ids
      const others = [...this.used].flatMap(([runId, usage]) => (runId === earlier?.runId ? [] : usage))
      const cap = capAfter(others, this.caps.suite, this.caps.perRun)
      if (!cap || (!earlier && !hasRoomForAnother(others, this.caps.suite))) return AT_CAP

      tell(`[${tasks.indexOf(task) + 1}/${tasks.length}] ${shorten(task.question, 100)}`)
      const ids = await this.research(task, earlier, cap, signal)
      if (signal.aborted) return STOPPED
      const outcome = await untilAborted(this.score(task, ids, cap), signal).catch((error: unknown) =>
        signal.aborted ? null : Promise.reject(error),
      )
      if (!outcome) return STOPPED
      const { row, result } = outcome
      tell(
        `  ${row.status} · ${describeMetrics(result.metrics)}${row.problem ? `\n  ${shorten(row.problem, 300)}` : ''}`,
      )
      await onOutcome()
      // Its models or its disk have failed, and would for the next task too.
      if (row.status === 'interrupted') return { isFailure: true, reason: `${row.problem}\n${AGAIN}` }
      const isSuitesCap = !isDeepStrictEqual(cap, this.caps.perRun)
      if (outcome.metCap && isSuitesCap) return AT_CAP
    }
    const failed = tasks.filter((task) => !this.done.get(task)?.hasReport).length
    return failed === 0 ? null : { isFailure: true, reason: `${countOf(failed, 'task')} did not finish. ${AGAIN}` }
  }

  private async research(task: Task, earlier: RunIds | undefined, cap: Cap, signal: AbortSignal): Promise<RunIds> {
    const { workspace } = this
    const options = { ...this.options, maxCost: cap.costUsd ?? Infinity, maxTokens: cap.tokens ?? Infinity }
    const ids = earlier ?? (await workspace.call('run', await requestOf(workspace, task.question, RESEARCH, options)))
    const { runId } = ids
    const before = workspace.viewOf(runId)
    if (earlier && isStopped(before.status))
      await workspace.call('resume', { runId, answer: null, quotesOnly: false, cap })
    if (!isFinished(before.status))
      await followUntil(workspace, runId, before, { ...options, showing: 'nothing' }, signal)
    return ids
  }

  private async score(task: Task, ids: RunIds, judgeCap: Cap | null): Promise<Outcome> {
    const outcome = await outcomeOf(this.workspace, task, ids, judgeCap)
    this.done.set(task, outcome)
    this.used.set(ids.runId, outcome.used)
    return outcome
  }
}

const costOf = ({ costUsd }: Usage): number => costUsd ?? 0

/** What the `other` runs leave of the suite's cap, within the cap on one run. Null if they leave nothing. */
export function capAfter(others: Usage[], suite: Cap, perRun: Cap): Cap | null {
  const left = (whole: number | null, own: number | null, amountOf: (usage: Usage) => number): number | null =>
    whole === null ? own : Math.min(whole - sumOf(others, amountOf), own ?? Infinity)
  const cap = {
    costUsd: left(suite.costUsd, perRun.costUsd, costOf),
    tokens: left(suite.tokens, perRun.tokens, tokensOf),
  }
  return (cap.costUsd ?? 1) > 0 && (cap.tokens ?? 1) > 0 ? cap : null
}

/** Whether the cap can pay for another task of average size. A starved task would measure the cap, not the research. */
export function hasRoomForAnother(used: Usage[], suite: Cap): boolean {
  const fits = (whole: number | null, amountOf: (usage: Usage) => number): boolean =>
    whole === null || sumOf(used, amountOf) * (1 + 1 / Math.max(1, used.length)) <= whole
  return fits(suite.costUsd, costOf) && fits(suite.tokens, tokensOf)
}

function sumOf(usages: Usage[], amountOf: (usage: Usage) => number): number {
  return usages.reduce((sum, usage) => sum + amountOf(usage), 0)
}
