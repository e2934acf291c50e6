import { countOf, shorten } from '@shared/format/words'
import { isDoubt, sentencesOf } from '@shared/report/reading'
import { sectionsOf, titleOf } from '@shared/research/shape'
import type { DraftEntry } from '@shared/runs/view'
import type { RunContext } from '../../../agent/context'
import { readInbox } from '../../../agent/graph'
import { withoutOpenMarker } from '../../../agent/prompting'
import { leftInAll, minus, NO_SPEND, plus, type Spend } from '../../../agent/spend'
import { checkDraft } from '../../../claims/check'
import { compose, tidy } from '../../../claims/draft/compose'
import { withChartsOf } from '../../../claims/draft/keep-charts'
import { publish, unpublish, type Manuscript } from '../../../claims/draft/manuscript'
import { finishDraft } from '../../../claims/finish'
import { estimateTokens } from '../../../models/tokens'
import { CITES_NOTHING, rankEvidence } from '../../../steps/writing'
import type { Excerpt } from '../../../text/evidence'
import { fundEarlyReview } from '../budget'
import { reviewDuringCheck } from '../critic'
import { earlierReportOf, isRevision, usersOwnWords } from '../request'
import { conform } from '../shape/conform'
import { sectionsAsked, shapeOfDraft } from '../shape/revision'
import type { ResearchState, ResearchUpdate } from '../state'
import { writeBySection } from './by-section'
import { describeAssignment, writeWhole, type ReportJob } from './prompts'

/** The evidence is sent again to be checked, and again to the critic. A first draft also leaves room for a second. */
const PROMPT_SHARE = { lastDraft: 0.36, otherwise: 0.17 }

/** Under a small cap, a report that is written but only partly checked is worth more than none. */
const SMALLEST_PROMPT = { tokens: 3_500, share: 0.7 }
/** The rest of the cap is kept for the claim check. */
const WRITER_CAP_SHARE = 0.9

/**
 * Writes a draft, and checks its claims while the critic reads it. Where no draft comes of that, the run ends with the
 * drafts or the quotes that it has.
 */
export async function writeDraft(before: ResearchState, run: RunContext): Promise<ResearchUpdate> {
  const { limits } = run
  const { depth, question, date } = run.input
  const number = before.drafts.length + 1
  const allowance = leftInAll(limits, before)
  const branch = run.branch(`writer/${number}`, {
    agent: 'writer',
    allowance,
    capShare: WRITER_CAP_SHARE,
    isDispensable: number > 1,
  })
  const { steering, isHurried } = await readInbox(run, branch, before.steering)
  const state = { ...before, steering }
  const previous = previousOf(number, steering.slice(before.drafts.at(-1)?.messagesSeen ?? steering.length), run)
  const rankedEvidence = rankEvidence(state.results, previous?.draft.citations ?? [], run.corpus())
  if (rankedEvidence.length === 0 || !run.hasModel) return { next: 'deliver' }

  const step = branch.step('write', previous ? 'Revising the report' : 'Writing the report')
  const premises = [date, ...usersOwnWords(state, run)]
  const shape = previous && isRevision(run) ? shapeOfDraft(previous.draft, state.brief.shape) : state.brief.shape
  const sections = sectionsOf(shape)
  const isOutlined = sections.length > 0
  const composed = (markdown: string, excerpts: Excerpt[]): Manuscript =>
    isOutlined
      ? conform(markdown, isRevision(run) ? sectionsAsked(question, markdown, sections) : sections, (marked) =>
          compose(marked, excerpts, premises),
        )
      : compose(markdown, excerpts, premises)
  const job: ReportJob = {
    isOutlined,
    branch,
    rankedEvidence,
    task: describeAssignment({ ...state, brief: { ...state.brief, shape } }, run, branch),
    revising: previous?.critique ? { earlier: previous.draft, critique: previous.critique } : null,
    promptTokens: promptTokensOf(allowance, number > limits.revisions),
    preview: (text, excerpts) => run.showDraft(() => publish(compose(withoutOpenMarker(text), excerpts, premises))),
  }
  // Sections that are written apart have headings and lengths of their own.
  const writing = await (depth === 'deep' && !isOutlined && !shape?.length ? writeBySection(job) : writeWhole(job))

  const giveUp = (problem: string, spent: Spend): ResearchUpdate => {
    step.failed(`Could not ${number === 1 ? 'write' : 'revise'} the report`, `The model failed: ${problem}.`)
    const shortfalls =
      number === 1 ? [`The evidence is shown as quotes, because the model could not write it up: ${problem}.`] : []
    return { next: 'deliver', shortfalls, spent }
  }
  if (!writing.ok) return giveUp(writing.problem, branch.spent())
  const written = composed(writing.markdown, writing.excerpts)
  const manuscript = {
    ...written,
    title: titleOf(shape)?.text ?? (written.title || shorten(question, 160)),
    blocks: withChartsOf(previous?.draft.blocks ?? [], isOutlined ? written.blocks : tidy(written.blocks)),
  }
  const unchecked = publish(manuscript)
  if (unchecked.citations.length === 0) return giveUp(CITES_NOTHING, branch.spent())
  run.showDraft(() => unchecked)
  step.done(number === 1 ? 'Wrote a draft' : `Wrote draft ${number}`)

  const earlier = previous ? unpublish(previous.draft, writing.excerpts) : null
  const left = minus(allowance, branch.spent())
  const isReviewed = depth !== 'quick' && !(isHurried && number === 1)
  const forCritic = isReviewed ? fundEarlyReview(left, branch.spent().tokens + estimateTokens(writing.markdown)) : null
  const checking = { path: `checker/${number}`, premises, earlier, allowance: minus(left, forCritic ?? NO_SPEND) }
  const [checked, review] = await Promise.all([
    checkDraft(manuscript, checking, run),
    forCritic && reviewDuringCheck(state, unchecked, forCritic, run),
  ])
  const draft = finishDraft(checked.manuscript, run.corpus())
  const spent = [branch.spent(), checked.spent, review?.spent ?? NO_SPEND].reduce(plus)
  // Its repairs may have taken away the few citations that it had.
  if (draft.citations.length === 0) {
    review?.step.done(`Set draft ${number} aside`, 'It cites nothing')
    return giveUp(CITES_NOTHING, spent)
  }
  run.announce({ type: 'drafted', number, draft })
  const leftOut = rankedEvidence.length - writing.excerpts.length
  const shortfalls = [
    leftOut > 0 && `${countOf(leftOut, 'passage')} of evidence did not fit the model’s context or the run’s budget.`,
    writing.truncated && 'The model stopped short, so part of the report is missing.',
    checked.shortfall,
  ].filter((note) => note !== false)
  const doubts = sentencesOf(draft.blocks).filter(isDoubt).length
  return {
    steering,
    spent,
    draftCost: spent,
    drafts: [
      ...state.drafts,
      { score: null, writtenBy: writing.model, doubts, messagesSeen: steering.length, shortfalls },
    ],
    earlyCritique: review?.critiqueOf(draft) ?? null,
    next: isReviewed ? 'critique' : 'deliver',
  }
}

/**
 * The draft before this one or, where the user asked for a revision, their report with their words as its critique.
 * The messages that a draft has not seen lead its critique.
 */
function previousOf(
  number: number,
  unseen: string[],
  run: RunContext,
): Pick<DraftEntry, 'draft' | 'critique'> | undefined {
  const revised = number === 1 && isRevision(run) ? earlierReportOf(run) : undefined
  const previous = revised ? { draft: revised, critique: null } : run.view().drafts[number - 2]
  const asked = revised ? [run.input.question] : unseen.map((text) => shorten(text, 500))
  if (!previous || asked.length === 0) return previous
  const critique = previous.critique ?? {
    score: 0,
    strengths: [],
    improvements: [],
    unsupportedClaims: [],
    verdict: 'revise',
  }
  return { draft: previous.draft, critique: { ...critique, improvements: [...asked, ...critique.improvements] } }
}

function promptTokensOf({ tokens }: Spend, isLastDraft: boolean): number {
  const share = isLastDraft ? PROMPT_SHARE.lastDraft : PROMPT_SHARE.otherwise
  return Math.max(tokens * share, Math.min(SMALLEST_PROMPT.tokens, tokens * SMALLEST_PROMPT.share))
}
