import type { Handlers } from '@shared/contract/ipc'
import type { Judgement } from '@shared/contract/judgement'
import { UserError } from '@shared/errors'
import type { Cap } from '@shared/runs/cap'
import { approvedBriefOf } from '@shared/runs/view'
import { CapReachedError } from '../../agent/context'
import type { Branch } from '../../agent/context'
import type { JsonAnswer } from '../../agent/prompting'
import { ModelUnavailableError } from '../../models/chat'
import { compareBrief, gradeReport } from '../../steps/grade'
import { createRunContext } from '../context/run-context'
import { runOf } from '../find'
import { refuseUnpricedCap } from '../ledger'
import { commitWithLostAttempts } from '../runner'
import { openScope } from '../scope'
import { OFF_THE_WEB, type ReviewParts } from '../edits/check-edits'

const SPEND_NOTHING: Cap = { costUsd: null, tokens: 0 }
/** A question is asked twice at most. Its size is bounded by the context. */
const JUDGE = { agent: 'critic', allowance: { calls: 2, tokens: Infinity }, waitsForCap: true } as const

/** The judge's calls are journalled and paid for like the run's own, so judging again costs nothing. */
export function judgeHandlers({ services, ...parts }: ReviewParts): Handlers<'judgeRun'> {
  return {
    async judgeRun({ runId, cap }) {
      const stored = runOf(parts.db, runId)
      const view = parts.log.viewOf(runId)
      const { question, report } = view
      if (!report) throw new UserError('This research has no finished report to judge.')
      const judgement: Judgement = { grades: null, brief: null, problems: [], heldBy: null }
      const reachable = await services.forRun(OFF_THE_WEB, stored.quotesOnly)
      if (reachable.models === null) return judgement
      if (cap) refuseUnpricedCap(cap, reachable.models)

      // A judge that was cut off may have been billed.
      commitWithLostAttempts(parts, runId, [])
      const scope = openScope({ ...stored, cap: cap ?? SPEND_NOTHING }, { ...parts, ...reachable, runId })
      const run = createRunContext(scope)

      async function judge<Value>(
        part: string,
        ask: (branch: Branch) => Promise<JsonAnswer<Value>>,
      ): Promise<Value | null> {
        const answer = await ask(run.branch(`judge/${part}`, JUDGE)).catch((error: unknown): JsonAnswer<Value> => {
          if (!(error instanceof CapReachedError || error instanceof ModelUnavailableError)) throw error
          judgement.heldBy = error instanceof CapReachedError ? 'cap' : 'model'
          return { ok: false, problem: cap ? error.message : 'the judge has not been asked yet' }
        })
        if (answer.ok) return answer.value
        judgement.problems.push(`The ${part} was not judged: ${answer.problem}`)
        return null
      }

      const brief = approvedBriefOf(view)
      judgement.grades = await judge('report', (branch) => gradeReport(branch, question, report, run.corpus()))
      judgement.brief = brief && (await judge('brief', (branch) => compareBrief(branch, question, brief)))
      return judgement
    },
  }
}
