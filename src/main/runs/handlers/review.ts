import type { Handlers } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import { shorten } from '@shared/format/words'
import { sentencesOf, textOf } from '@shared/report/reading'
import { isFinished } from '@shared/runs/view'
import { applyReview } from '../../claims/review'
import { createRunContext } from '../context/run-context'
import { holdsForgotten, runOf } from '../find'
import type { RunnerParts } from '../runner'
import { openScope } from '../scope'
import type { ServiceFinder } from '../services'

const DONE = { accept: 'Accepted', remove: 'Removed', rewrite: 'Rewrote' }
export const OFF_THE_WEB = { documents: true, web: false, scholarly: false }
/** One sentence with its evidence, asked twice at most. */
const ALLOWANCE = { calls: 2, tokens: 20_000 }

export interface ReviewParts extends RunnerParts {
  services: ServiceFinder
  /** Aborts when the workspace closes. */
  signal: AbortSignal
}

/** The user's edits are events of the run, and a recheck is paid for under its cap like any other call. */
export function reviewHandlers({ services, ...parts }: ReviewParts): Handlers<'reviewSentence' | 'undoEdit'> {
  const { db, log } = parts
  return {
    async reviewSentence({ runId, edits, sentence, review }) {
      const stored = runOf(db, runId)
      const view = log.viewOf(runId)
      const { report } = view
      if (!report || !isFinished(stored.status)) throw new UserError('This research has no finished report to edit.')
      if (report.audit && review.kind !== 'accept')
        throw new UserError('An audit shows the text as it was written. Change the original, and audit it again.')
      const refuseIfChanged = (): void => {
        if (log.viewOf(runId, view).edits.length !== edits)
          throw new UserError('The report has just been changed. Look at the sentence again.')
      }
      refuseIfChanged()

      const isWithoutModel = review.kind !== 'rewrite' || stored.quotesOnly || holdsForgotten(parts, runId)
      const reachable = await services.forRun(OFF_THE_WEB, isWithoutModel)
      const run = createRunContext(openScope(stored, { ...parts, ...reachable, runId }))
      const draft = await applyReview(report, sentence, review, {
        corpus: run.corpus(),
        asker: run.branch(`review/${view.seq}`, { agent: 'checker', allowance: ALLOWANCE }),
        premises: [stored.input.date, stored.input.question],
      })
      const reviewed = sentencesOf(report.blocks).slice(sentence, sentence + 1)
      const label = `${DONE[review.kind]} “${shorten(reviewed.map(textOf).join(''), 80)}”`
      log.commit(runId, [{ key: null, event: { type: 'edited', label, draft } }], refuseIfChanged)
    },

    undoEdit({ runId }) {
      log.commit(runOf(db, runId).id, [{ key: null, event: { type: 'edit-undone' } }], () => {
        if (log.viewOf(runId).edits.length === 0) throw new UserError('There is no edit to undo.')
      })
    },
  }
}
