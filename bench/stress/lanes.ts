import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { DEFAULT_ARTICLE } from '@shared/article/kind'
import type { Input } from '@shared/contract/ipc'
import type { RunKind } from '@shared/runs/tasks'
import { isFinished, isStopped } from '@shared/runs/view'
import { reportOf } from '@shared/table/report'
import { ASK, BOTH, DOCUMENTS, WEB, type Driver, type Outcome } from '@testing/driver'
import { STUDY_COLUMNS, tableTask } from '@testing/studies'
import { slowdown } from '../support/processes'
import type { ShiftingFolder } from './shifting-folder'

const QUESTION = 'How much did recall rise after a nap?'
/** On a machine with nothing else to do. */
const TIMEOUT_MS = 5 * 60_000
const MOST_RESUMES = 3

export interface Ended extends Outcome {
  /** Why it stopped, each time that it had to be resumed. */
  stops: string[]
}

/** Five users at once. Each makes runs of one kind, but for the first, who also refreshes each report. */
export function lanesOf(driver: Driver, shifting: ShiftingFolder, audited: string): (() => Promise<Ended[]>)[] {
  const folder = shifting.path
  const one = async (options: Partial<Input<'run'>>): Promise<Ended[]> => [await see(driver, options)]
  return [
    async () => {
      const first = await see(driver, { folder, reach: BOTH })
      const task = { kind: 'refresh', shareDocuments: false } as const
      return [first, await see(driver, { folder, reach: BOTH, threadId: first.threadId, task })]
    },
    () => one({ folder, reach: DOCUMENTS, task: ASK }),
    () => one({ reach: WEB, task: { kind: 'article', ...DEFAULT_ARTICLE, fromReport: false } }),
    () => one({ folder, picked: [...shifting.marks.keys()].slice(0, 30), task: tableTask(STUDY_COLUMNS) }),
    () => one({ reach: WEB, pasted: audited, task: { kind: 'audit', file: null } }),
  ]
}

/** Sees a run through to its report: answers its prompts, and resumes it if it stops. */
async function see(driver: Driver, options: Partial<Input<'run'>>): Promise<Ended> {
  const kind: RunKind = options.task?.kind ?? 'research'
  const ids = await driver.start(QUESTION, options)
  const stops: string[] = []
  for (;;) {
    const view = await Promise.race([driver.watch(ids.runId), sleep(TIMEOUT_MS * slowdown(), null, { ref: false })])
    assert.ok(view, `A run of ${kind} hangs at ${JSON.stringify(driver.workspace.viewOf(ids.runId).timeline.at(-1))}`)
    if (isFinished(view.status)) {
      const report = reportOf(view)
      assert.ok(report, `A run of ${kind} ended with no report.`)
      return { ...ids, ...view, report, stops }
    }
    if (isStopped(view.status)) {
      stops.push(`${kind} ${view.status}: ${view.problem?.message}`)
      assert.ok(stops.length <= MOST_RESUMES, `Resuming does not help: ${stops.join('; ')}`)
      await driver.resume(ids.runId)
    } else await driver.reply(ids.runId)
  }
}
