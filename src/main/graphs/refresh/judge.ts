import { textOf } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import type { Branch, RunContext } from '../../agent/context'
import { weighClaims, type EvidencedClaim, type Weighed } from '../../claims/assess'
import { groundClaims } from '../../claims/ground'
import type { Judgement } from '../../claims/verdicts'
import type { Source } from '../../store/runs/sources'
import { describeEdit, hasRemoval, isTouched, type Assessment } from '../../workflows/refresh/assess'

/** Has a judge settle the claims whose passages were edited in ways that code cannot weigh. */
export async function judgeOpen(
  assessments: Assessment[],
  sourceNow: (oldSnapshotId: string) => Source[],
  run: RunContext,
  branch: Branch,
): Promise<Assessment[]> {
  const open = assessments.filter(({ isOpen }) => isOpen)
  const adrift = open.filter(({ isQuote, own }) => !isQuote && own.some(hasRemoval))
  const anchored = open.filter((one) => !adrift.includes(one))
  const sourcesOf = ({ own }: Assessment): Source[] => own.flatMap(({ old }) => sourceNow(old.snapshotId))

  const weighed = await weighClaims(branch, anchored.map(claimOf))
  const sought = adrift.map((one) => ({ ...claimOf(one), sources: sourcesOf(one) }))
  const grounded = sought.length === 0 ? [] : await groundClaims(run, branch, sought)
  const verdicts = new Map([...anchored, ...adrift].map((one, index) => [one, [...weighed, ...grounded][index]]))

  // The small model doubts some sound claims, so its doubt counts only if it had none of the old passage.
  const unsure = open.filter((one) => verdicts.get(one)?.judge === 'local' && doubtOf(verdicts.get(one)) > 0)
  const baselines = await weighClaims(
    branch,
    unsure.map((one) => ({ ...claimOf(one), cited: one.own.map(({ old }) => old) })),
  )

  return assessments.map((one) => {
    const verdict = verdicts.get(one)
    if (!verdict) return one
    if (one.isQuote) return verdict.isContradicted && verdict.fault === null ? { ...one, kind: 'contradicted' } : one
    // The nearest sentence is cited only if it bears on the claim.
    const found = grounded[adrift.indexOf(one)]
    const bears = found && (found.isContradicted || (found.judge !== null && found.verdict !== 'unsupported'))
    return settle({ ...one, cited: bears ? found.excerpts : one.cited }, verdict, baselines[unsure.indexOf(one)])
  })
}

function claimOf({ sentence, cited, lead, place }: Assessment): EvidencedClaim {
  return { text: textOf(sentence), cited, lead: lead ? textOf(lead) : undefined, place: place ?? undefined }
}

function settle(claim: Assessment, weighed: Weighed, baseline: Weighed | undefined): Assessment {
  const { sentence, own } = claim
  const { verdict, judge, isContradicted, fault } = weighed
  const causes = own.filter(isTouched)
  const edit = describeEdit(causes)
  const isQualified = causes.some((anchor) => anchor.isQualified)
  const isReversed = causes.some((anchor) => anchor.isReversed)
  const isWorse = doubtOf(weighed) > doubtOf(baseline ?? sentence)
  const isRefuted = isContradicted && fault === null && !baseline?.isContradicted

  // None of its own figures is lost, or code would have settled it: others in its passage have changed.
  const isFiguresOnly =
    !isQualified &&
    causes.every(({ quoted }) => quoted.every(({ edit: kind }) => kind === 'none' || kind === 'figures'))
  if (isFiguresOnly && !isRefuted && !(isWorse && judge === 'model' && verdict === 'unsupported')) return claim

  // Words that take a passage back leave its wording as it was, which is all that code and the small model go by.
  const isVouched = judge === 'model' || (judge !== null && !isQualified && !(isReversed && judge === 'local'))
  if (isVouched && !isWorse && !isRefuted && claim.cited.length > 0)
    return doubtOf(weighed) > 0 ? claim : { ...claim, judgement: { verdict, reason: null, judge } }

  const reason = [edit, isWorse && weighed.reason].filter(Boolean).join(' ')
  let judgement: Judgement = { verdict: 'unchecked', reason: null, judge: null }
  if (claim.cited.length === 0) judgement = { verdict: 'unsupported', reason: edit, judge: 'code' }
  else if (isWorse || isRefuted) judgement = { verdict, reason, judge }
  else if (isQualified || isReversed) judgement = { verdict: 'partly', reason, judge: 'code' }
  const kind = isRefuted || (isReversed && judge !== 'model') ? 'contradicted' : 'changed'
  return {
    ...claim,
    kind,
    reason: judgement.reason ?? `${edit} Nothing could judge whether it still says this.`,
    causes,
    judgement,
  }
}

function doubtOf(judged: Pick<Sentence, 'verdict'> | undefined): number {
  return judged?.verdict === 'partly' ? 1 : judged?.verdict === 'unsupported' ? 2 : 0
}
