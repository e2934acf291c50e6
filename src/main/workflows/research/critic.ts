import { z } from 'zod'
import { countOf, shorten } from '@shared/format/words'
import { isDoubt, sentencesOf, textOf } from '@shared/report/reading'
import type { Critique, Draft } from '@shared/report/schema'
import { CapReachedError, type Branch, type RunContext, type StepHandle } from '../../agent/context'
import { readInbox } from '../../agent/graph'
import { askForJson, clip, roomInQuestion, SOURCES_ARE_DATA, tag, type JsonAnswer } from '../../agent/prompting'
import { leftInAll, plus, type Spend } from '../../agent/spend'
import { mapSentences } from '../../claims/draft/manuscript'
import { estimateTokens } from '../../models/tokens'
import { describeDraft, fitEvidence, rankEvidence } from '../../steps/writing'
import type { Excerpt } from '../../text/evidence'
import { canRevise } from './budget'
import type { DraftRecord, ResearchState, ResearchUpdate } from './state'
import { describeAssignment } from './writer/prompts'

const MOST_POINTS = 6

const QUESTION = {
  name: 'critique',
  system: `You review a research report against its brief and its evidence, as the demanding person who asked for it.

Does it answer first, and meet every part of the brief? Is it faithful to the evidence, and does it use the best of it? \
Does it reason, weigh conflicts and own up to gaps, without padding or repetition? A short answer to a simple question \
is right. [A] marks the writer's own reasoning, and braces mark a sentence that failed its check.

Score it from 0 to 10: 8 is ready to send, 6 is useful but has a clear hole, and 4 or less misleads or misses the point. \
Each improvement is one specific change, the most important first; say so where it needs evidence that is not here. \
Write in the language of the goal. ${SOURCES_ARE_DATA}

Reply in JSON: {"strengths": ["…"], "improvements": ["…"], "unsupportedClaims": ["…"], "score": 7, "verdict": "accept or revise"}`,
  schema: z.object({
    strengths: z.array(z.string()).default([]),
    improvements: z.array(z.string()).default([]),
    unsupportedClaims: z.array(z.string()).default([]),
    score: z.number().min(0).max(10),
    verdict: z
      .string()
      .meta({ enum: ['accept', 'revise'] })
      .default(''),
  }),
  wantedOutput: 2_000,
}

/** The rest of the cap is kept for the claim check, which is at work at the same time. */
const EARLY_CAP_SHARE = 0.7

interface EarlyReview {
  step: StepHandle
  spent: Spend
  /** Null where there is none, or where the critic might decide otherwise on the checked draft. */
  critiqueOf(checked: Draft): Critique | null
}

/** Has the critic read a draft while its claims are being checked. `criticise` takes it from there. */
export async function reviewDuringCheck(
  state: ResearchState,
  unchecked: Draft,
  allowance: Spend,
  run: RunContext,
): Promise<EarlyReview> {
  const number = state.drafts.length + 1
  // The path and the step of `criticise`, so that the review shows once and no request of it is made twice.
  const branch = run.branch(`critic/${number}`, {
    agent: 'critic',
    allowance,
    isDispensable: true,
    capShare: EARLY_CAP_SHARE,
    waitsForCap: true,
  })
  const step = branch.step('review', `Reviewing draft ${number}`)
  // A doubt that the judge may yet lift is not shown as a failure.
  const blocks = mapSentences(unchecked.blocks, (one) =>
    isDoubt(one) && one.judge === null && !one.isFromPicture ? { ...one, verdict: null } : one,
  )
  const answer = await askCritic(state, { ...unchecked, blocks }, run, branch).catch((error: unknown) => {
    if (error instanceof CapReachedError) return null
    throw error
  })

  const seen = sentencesOf(blocks)
  const [texts, doubts] = [new Set(seen.map(textOf)), new Set(seen.filter(isDoubt).map(textOf))]
  function critiqueOf(checked: Draft): Critique | null {
    if (!answer?.ok) return null
    const { score, unsupportedClaims } = answer.value
    const sentences = sentencesOf(checked.blocks)
    const isAccepted = score >= run.input.acceptScore
    const hasNewDoubts = sentences.some((one) => isDoubt(one) && !doubts.has(textOf(one)))
    const wasRepaired = sentences.some((one) => !texts.has(textOf(one)))
    const mayBeMended = wasRepaired && (!isAccepted || unsupportedClaims.length > 0)
    return (isAccepted && hasNewDoubts) || mayBeMended ? null : answer.value
  }
  return { step, spent: branch.spent(), critiqueOf }
}

export async function criticise(state: ResearchState, run: RunContext): Promise<ResearchUpdate> {
  const { limits } = run
  const { acceptScore } = run.input
  const number = state.drafts.length
  const branch = run.branch(`critic/${number}`, {
    agent: 'critic',
    allowance: leftInAll(limits, state),
    isDispensable: true,
  })
  const step = branch.step('review', `Reviewing draft ${number}`)
  const checked = run.view().drafts[number - 1]?.draft
  if (!checked) throw new Error('The critic was called before there was a draft.')
  const answer: JsonAnswer<Critique> = state.earlyCritique
    ? { ok: true, value: state.earlyCritique }
    : await askCritic(state, checked, run, branch)
  if (answer.ok) run.announce({ type: 'critiqued', number, critique: answer.value })

  const score = answer.ok ? answer.value.score : null
  const drafts = state.drafts.map((draft, index) => (index === number - 1 ? { ...draft, score } : draft))
  const draftCost = plus(state.draftCost, branch.spent())
  const reason = reasonToAccept({
    scores: scoresOf(drafts),
    acceptScore,
    revisions: limits.revisions,
    isAffordable: canRevise(limits, { draftCost, spent: plus(state.spent, branch.spent()) }),
    isHurried: (await readInbox(run, branch)).isHurried,
  })
  if (reason === OUT_OF_BUDGET) run.ranShort()
  if (answer.ok) step.done(`Scored draft ${number}: ${score} of 10`, reason ?? 'Sent back for revision')
  else step.failed(`Could not review draft ${number}`, `${reason}: ${answer.problem ?? 'there is no model'}.`)
  return { drafts, draftCost, spent: branch.spent(), next: reason === null ? 'revise' : 'deliver' }
}

async function askCritic(
  state: ResearchState,
  draft: Draft,
  run: RunContext,
  branch: Branch,
): Promise<JsonAnswer<Critique>> {
  const rankedEvidence = rankEvidence(state.results, draft.citations, run.corpus())
  const room = roomInQuestion(branch, QUESTION) - 100
  const task = describeAssignment(state, run, branch)
  const reportOver = (excerpts: Excerpt[]): string => tag('report', clip(describeDraft(draft, excerpts), room * 0.6))
  // The claim check compares each sentence with its surroundings, so the quotes alone will do here.
  const evidence = fitEvidence(rankedEvidence, room - estimateTokens(task + reportOver(rankedEvidence)), {
    quotesAlone: true,
  })

  const answer = await askForJson(branch, QUESTION, [task, evidence.text, reportOver(evidence.excerpts)].join('\n'))
  if (!answer.ok) return answer
  const { score, verdict, strengths, improvements, unsupportedClaims } = answer.value
  const points = (all: string[]): string[] => all.slice(0, MOST_POINTS).map((point) => shorten(point, 500))
  const value: Critique = {
    score,
    verdict: verdict.toLowerCase() === 'accept' ? 'accept' : 'revise',
    strengths: points(strengths),
    improvements: points(improvements),
    unsupportedClaims: points(unsupportedClaims),
  }
  return { ok: true, value }
}

const OUT_OF_BUDGET = 'Accepted, since the budget allows no revision'

interface Standing {
  /** One for each draft so far. Null where the critic failed. */
  scores: (number | null)[]
  acceptScore: number
  revisions: number
  /** The budget pays for another draft. */
  isAffordable: boolean
  isHurried: boolean
}

/** Why there will be no further draft, or null if there should be one. The critic's own verdict is only advice. */
function reasonToAccept({ scores, acceptScore, revisions, isAffordable, isHurried }: Standing): string | null {
  const [latest, previous] = [scores.at(-1) ?? null, scores.at(-2) ?? null]
  if (latest === null) return 'Accepted without a score'
  if (latest >= acceptScore) return 'Accepted'
  if (previous !== null && latest <= previous) return 'The revision did not improve on the draft before, which is kept'
  if (scores.length > revisions) return `Accepted at the limit of ${countOf(revisions, 'revision')}`
  if (isHurried) return 'Accepted, since you asked for the report now'
  return isAffordable ? null : OUT_OF_BUDGET
}

/** A draft from before the user's latest message answers another request, so its score no longer counts. */
function scoresOf(drafts: DraftRecord[]): (number | null)[] {
  return drafts.map(({ score, messagesSeen = 0 }) => (messagesSeen < (drafts.at(-1)?.messagesSeen ?? 0) ? null : score))
}

/**
 * The index of the highest score, and of equals the earliest. A last draft that the critic failed to score is accepted,
 * unless code can see that it is worse.
 */
export function bestDraft(drafts: DraftRecord[]): number {
  const counted = scoresOf(drafts)
  if (counted.every((score) => score === null)) return drafts.length - 1
  const scores = counted.map((score) => score ?? -1)
  const index = scores.indexOf(Math.max(...scores))
  const [best, last] = [drafts[index], drafts.at(-1)]
  const isNoWorse =
    best && last?.score === null && last.doubts <= best.doubts && last.shortfalls.length <= best.shortfalls.length
  return isNoWorse ? drafts.length - 1 : index
}
