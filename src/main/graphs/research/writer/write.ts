import type { Draft } from '@shared/report'
import { sentencesOf, VERDICTS } from '@shared/report-reading'
import { countOf, shorten } from '@shared/words'
import { compose } from '../../../evidence/compose'
import { type Manuscript, publish, unpublish } from '../../../evidence/manuscript'
import { tidy } from '../../../evidence/tidy'
import { checkClaims, isDoubted } from '../../claims/check'
import { finishDraft } from '../../claims/finish'
import type { RunContext } from '../../context'
import { minus, plus, type Spend } from '../../spend'
import { leftInAll } from '../budget'
import { readInbox } from '../inbox'
import { usersOwnWords } from '../request'
import type { ResearchState, ResearchUpdate } from '../state'
import { writeBySection } from './by-section'
import { type Commission, describeAssignment } from './commission'
import { dossierOf } from './dossier'
import { writeWhole } from './whole'

/** The evidence is sent again to be checked, and again to the critic. A first draft also leaves room for a second. */
const PROMPT_SHARE = { lastDraft: 0.36, otherwise: 0.22 }

/** Under a small cap, a report that is written but only partly checked is worth more than none. */
const SMALLEST_PROMPT = { tokens: 3_500, share: 0.7 }
/** The rest of the cap is kept for the claim check. */
const WRITER_CAP_SHARE = 0.9

/** Writes a draft and checks its claims. Where that fails, the run ends with the drafts or the quotes that it has. */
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
  const { steering, isHurried } = await readInbox(run, branch)
  const state = { ...before, steering }
  const previous = run.view().drafts[number - 2]
  const dossier = dossierOf(state.results, previous?.draft.citations ?? [], run.corpus())
  if (dossier.length === 0 || !run.hasModel) return { next: 'deliver' }

  const step = branch.step('write', number === 1 ? 'Writing the report' : 'Revising the report')
  const premises = [date, ...usersOwnWords(state, run)]
  const commission: Commission = {
    branch,
    dossier,
    task: describeAssignment(state, run, branch),
    revising: previous?.critique ? { earlier: previous.draft, critique: previous.critique } : null,
    promptTokens: promptTokensOf(allowance, number > limits.revisions),
    // A marker or tag that has only half arrived would flash by as text.
    preview: (text, excerpts) =>
      run.showDraft(() => publish(compose(text.replace(/[[<][^\]>\n]{0,40}$/, ''), excerpts, premises))),
  }
  const writing = await (depth === 'deep' ? writeBySection(commission) : writeWhole(commission))
  const written = writing.ok ? compose(writing.markdown, writing.excerpts, premises) : null

  if (!writing.ok || !written || publish(written).citations.length === 0) {
    const problem = writing.ok ? 'its draft cited none of the evidence' : writing.problem
    step.failed(`Could not ${number === 1 ? 'write' : 'revise'} the report`, `The model failed: ${problem}.`)
    const shortfalls =
      number === 1 ? [`The evidence is shown as quotes, because the model could not write it up: ${problem}.`] : []
    return { next: 'deliver', shortfalls, spent: branch.spent() }
  }
  const manuscript = {
    ...written,
    title: written.title || shorten(question, 160),
    blocks: tidy(written.blocks),
  }
  run.showDraft(() => publish(manuscript))
  step.done(number === 1 ? 'Wrote a draft' : `Wrote draft ${number}`)

  const earlier = previous ? unpublish(previous.draft, writing.excerpts) : null
  const checked = await check(
    manuscript,
    { number, premises, earlier, allowance: minus(allowance, branch.spent()) },
    run,
  )
  run.announce({ type: 'drafted', number, draft: checked.draft })
  const leftOut = dossier.length - writing.excerpts.length
  const shortfalls = [
    leftOut > 0 && `${countOf(leftOut, 'passage')} of evidence did not fit the model’s context or the run’s budget.`,
    writing.truncated && 'The model stopped short, so part of the report is missing.',
    checked.shortfall,
  ].filter((note) => note !== false)
  const doubts = sentencesOf(checked.draft.blocks).filter(isDoubted).length
  const spent = plus(branch.spent(), checked.spent)
  return {
    steering,
    spent,
    draftCost: spent,
    drafts: [...state.drafts, { score: null, writtenBy: writing.model, doubts, shortfalls }],
    next: depth === 'quick' || (isHurried && number === 1) ? 'deliver' : 'critique',
  }
}

async function check(
  written: Manuscript,
  {
    number,
    premises,
    earlier,
    allowance,
  }: { number: number; premises: string[]; earlier: Manuscript | null; allowance: Spend },
  run: RunContext,
): Promise<{ draft: Draft; spent: Spend; shortfall: string | false }> {
  const branch = run.branch(`checker/${number}`, { agent: 'checker', allowance, isDispensable: true })
  const step = branch.step('check', 'Checking each sentence against its sources')
  const { manuscript, repaired, problem } = await checkClaims(branch, written, premises, earlier)
  const draft = finishDraft(manuscript, run.corpus())

  const verdicts = sentencesOf(draft.blocks).flatMap(({ verdict }) => verdict ?? [])
  const counts = [...Map.groupBy(verdicts, (verdict) => VERDICTS[verdict].label)].map(
    ([label, all]) => `${all.length} ${label}`,
  )
  step.done(
    `Checked ${countOf(verdicts.length, 'sentence')}`,
    [...counts, ...(repaired > 0 ? [`${repaired} repaired`] : [])].join(' · '),
  )
  const unchecked = verdicts.filter((verdict) => verdict === 'unchecked').length
  const shortfall = `The model left ${countOf(unchecked, 'sentence')} unchecked: ${problem ?? 'it gave no verdict'}.`
  return { draft, spent: branch.spent(), shortfall: unchecked > 0 && shortfall }
}

function promptTokensOf({ tokens }: Spend, isLastDraft: boolean): number {
  const share = isLastDraft ? PROMPT_SHARE.lastDraft : PROMPT_SHARE.otherwise
  return Math.max(tokens * share, Math.min(SMALLEST_PROMPT.tokens, tokens * SMALLEST_PROMPT.share))
}
