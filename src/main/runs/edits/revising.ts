import type { LimitFunction } from 'p-limit'
import type { Handlers, Input } from '@shared/contract/ipc'
import type { Proposal, revisingCalls } from '@shared/contract/revising'
import { UserError } from '@shared/errors'
import { shorten } from '@shared/format/words'
import type { Block, Draft } from '@shared/report/schema'
import { editedDraft } from '@shared/runs/view'
import { CapReachedError } from '../../agent/context'
import type { RunContext } from '../../agent/context'
import { flagRetractions } from '../../steps/retractions'
import { findRun } from '../../store/runs/runs'
import { copiesOfRun, sourcesOfRun } from '../../store/runs/sources'
import { createRunContext } from '../context/run-context'
import { latestReportAmong } from '../context/thread-memory'
import { refuseCopies, refuseForgotten, runOf, runsOf } from '../find'
import { refuseUnpricedCap } from '../ledger'
import { commitWithLostAttempts } from '../runner'
import { openScope } from '../scope'
import { addBlocks, numberedAfter, refuseForgottenCitations, sectionOfAnswer } from './add-blocks'
import type { ReviewParts } from './check-edits'
import { citableIn } from './passages'
import type { ReportEditor } from './report-editor'
import { Selected } from './selection'

const NEEDS_MODEL = 'A change is written by a chat model, and none is set up. Add one in Settings → Models.'
const OVER_CAP =
  'This report has used up its spending cap. Revise report starts a new run, under the cap that is in Settings.'

/** A proposal that waits for the user. It stays in the main process, so that its verdicts can be believed. */
interface Offer {
  runId: string
  label: string
  selected: Selected
  draft: Draft
  above: Block[]
}

/** `inTurn` lets one piece of paid work go on at a time, since each holds the cap by what was spent before it began. */
export function revisingHandlers(
  parts: ReviewParts,
  editorOf: (runId: string) => ReportEditor,
  inTurn: LimitFunction,
): Handlers<keyof typeof revisingCalls> {
  const { db } = parts
  const requests = new Map<string, { stop: AbortController; offer?: Offer }>()

  async function propose(
    { runId, id, revision, selection, instruction }: Input<'proposeChange'>,
    signal: AbortSignal,
  ): Promise<{ proposal: Proposal; offer?: Offer }> {
    const { report } = editorOf(runId).at(revision)
    if (report.audit) throw new UserError('An audit shows the text as it was written, so it cannot be changed.')
    const selected = Selected.in(report, selection)
    const { rewritePassage } = await import('../../steps/rewrite-passage')
    const { draft, above, remark, notes } = await inTurn(async () => {
      const path = `change/${id}`
      const run = await reopen({ ...parts, signal }, runId, path, true)
      try {
        return await rewritePassage({ instruction, report, passage: selected }, run)
      } catch (error) {
        throw error instanceof CapReachedError ? new UserError(OVER_CAP) : error
      } finally {
        closeWork(parts, runId, path)
      }
    })
    const { blocks: after = null, citations = report.citations } = draft ? numberedAfter(report, draft) : {}
    const label = `Changed on request: “${shorten(instruction, 80)}”`
    return {
      proposal: { before: selected.blocks, after, citations, remark, notes },
      ...(draft && { offer: { runId, label, selected, draft, above } }),
    }
  }

  return {
    async proposeChange(request) {
      const stop = new AbortController()
      requests.set(request.id, { stop })
      try {
        const { proposal, offer } = await propose(request, AbortSignal.any([parts.signal, stop.signal]))
        stop.signal.throwIfAborted()
        requests.set(request.id, { stop, offer })
        return proposal
      } catch (error) {
        requests.delete(request.id)
        throw stop.signal.aborted ? new UserError('The change was cancelled.') : error
      }
    },

    acceptChange({ id }) {
      const offer = requests.get(id)?.offer
      if (!offer) throw new UserError('That change is no longer on offer. Ask for it again.')
      const editor = editorOf(offer.runId)
      const { report, revision } = editor.view()
      const selected = offer.selected.followTo(report)
      if (!selected)
        throw new UserError(
          'The passage has been edited since you asked, so this change no longer fits. Undo that edit, or ask again.',
        )
      const { blocks, citations } = numberedAfter(report, offer.draft)
      refuseForgottenCitations(parts, citations.slice(report.citations.length), citableIn(parts, offer.runId))
      editor.apply({
        revision,
        label: offer.label,
        draft: { title: report.title, blocks: selected.replacedBy(blocks), citations },
        checked: [{ title: '', blocks: [...offer.above, ...blocks], citations }],
      })
      requests.delete(id)
    },

    dropChange({ id }) {
      requests.get(id)?.stop.abort()
      requests.delete(id)
    },

    async chooseDraft({ runId, revision, number }) {
      const view = editorOf(runId).at(revision)
      const written = view.drafts.find((entry) => entry.number === number)
      if (!written || view.report.draftNumber === null) throw new UserError(`This report has no draft ${number}.`)
      if (view.report.draftNumber === number) return
      // Only the draft that was delivered has been looked at for retractions.
      const draft =
        editedDraft(view, number) ??
        (await flagRetractions(written.draft, await reopen(parts, runId, `draft/${number}`, false))).draft
      const chosen = { title: draft.title, ...numberedAfter(view.report, draft), draftNumber: number }
      editorOf(runId).apply({ revision, label: `Made draft ${number} the report`, draft: chosen, checked: [chosen] })
    },

    addAnswerToReport({ runId }) {
      const { graph, threadId, input } = runOf(db, runId)
      const answer = graph === 'ask' ? parts.log.viewOf(runId).report : null
      if (!answer) throw new UserError('Only a finished answer can be added to a report.')
      const target = latestReportAmong(runsOf(db, threadId))
      if (!target) throw new UserError('This thread has no report to add it to. Research a question first.')
      const question = input.question.replace(/\s+/g, ' ')
      addBlocks(parts, editorOf(target.id), {
        label: `Added the answer to “${shorten(question, 80)}”`,
        blocks: sectionOfAnswer(question, answer.blocks),
        citations: answer.citations,
        sources: sourcesOfRun(db, runId),
      })
    },
  }
}

/** A finished run, for more work under its cap and within its reach. That work's records are kept under `path`. */
async function reopen(
  { services, ...parts }: ReviewParts,
  runId: string,
  path: string,
  needsModel: boolean,
): Promise<RunContext> {
  const stored = runOf(parts.db, runId)
  const reach = services.allowedOf(stored.input.reach)
  const reachable = await services.forRun(reach, !needsModel)
  if (needsModel) {
    if (reachable.models === null) throw new UserError(NEEDS_MODEL)
    refuseUnpricedCap(stored.cap, reachable.models)
    refuseForgotten(parts, runId)
  }
  const input = { ...stored.input, reach }
  const run = createRunContext(openScope({ ...stored, input }, { ...parts, ...reachable, runId }))
  const copies = copiesOfRun(parts.db, runId)
  return {
    ...run,
    branch(name, options) {
      const branch = run.branch(`${path}/${name}`, options)
      return {
        ...branch,
        ask(...request) {
          // A finished run lets go of a file that is forgotten meanwhile, but the conversation may hold its words.
          refuseCopies(parts.library, copies)
          return branch.ask(...request)
        },
      }
    },
  }
}

/** Work that was cancelled or failed leaves steps under way, and perhaps a call that may be billed. */
function closeWork(parts: ReviewParts, runId: string, path: string): void {
  if (parts.signal.aborted || !findRun(parts.db, runId)) return
  const stopped = parts.log
    .viewOf(runId)
    .timeline.flatMap((entry) => (entry.type === 'step' ? entry.step : []))
    .filter(({ id, state }) => id.startsWith(`${path}/`) && state === 'running')
    .map((step) => ({ ...step, state: 'failed' as const, detail: 'It was stopped.' }))
  commitWithLostAttempts(
    parts,
    runId,
    stopped.map((step) => ({ key: null, event: { type: 'step', step } })),
  )
}
