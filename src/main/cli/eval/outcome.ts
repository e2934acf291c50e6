import type { Judgement } from '@shared/contract/judgement'
import type { Cap } from '@shared/runs/cap'
import type { RunMessage, Usage } from '@shared/runs/events'
import { resultOf, type RunResult } from '@shared/runs/result'
import { isFinished } from '@shared/runs/view'
import { recordOf, rowOf, type Row } from '../../frontends/cli/eval/row'
import type { Task } from '../../frontends/cli/eval/suite'
import type { RunIds } from '../../frontends/cli/find-thread'
import type { Workspace } from '../../workspace/types'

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
  const markdown = hasReport ? String((await workspace.call('exportReport', { runId, format: 'md' })).content) : ''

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
