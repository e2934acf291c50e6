import { countOf, shorten } from '@shared/format/words'
import { summariseRefresh, type Refresh } from '@shared/refresh/schema'
import { isOpenDoubt, sentencesOf, textOf } from '@shared/report/reading'
import type { Draft, Sentence } from '@shared/report/schema'
import type { Branch, RunContext } from '../../agent/context'
import { shortfallsOfCap } from '../../agent/graph'
import { leftInAll, minus, plus } from '../../agent/spend'
import { checkAgainstEvidence, type EvidenceCheck, type EvidencedClaim } from '../../claims/assess'
import { finishLike } from '../../claims/finish'
import { groundClaims } from '../../claims/ground'
import type { Judgement } from '../../claims/verdicts'
import { coverageOf } from '../../steps/given-sources'
import { checkRetractions, withRetractions } from '../../steps/retractions'
import type { Source } from '../../store/runs/sources'
import { quotedAdditions, rewriteOutdated, withContradictions, writeAdditions } from './additions'
import type { Anchor } from './anchors'
import { assemble } from './assemble'
import {
  assessClaims,
  describeEdit,
  hasRemoval,
  isCleared,
  isTouched,
  markRestated,
  markRetracted,
  unconfirmed,
  type Assessment,
} from './assess'
import { dependencesOf } from './lost-figures'
import { anchorsOf, carrySources } from './match-sources'
import { findNews, freshSources } from './news'
import { earlierVersionOf, type RefreshState, type RefreshUpdate } from './state'

/** Compares the report with its sources as they are now, and delivers the new version. */
export async function compare(state: RefreshState, run: RunContext): Promise<RefreshUpdate> {
  const { statuses } = state
  const earlier = earlierVersionOf(run)
  carrySources(earlier, statuses, run)
  const corpus = run.corpus()
  const anchors = anchorsOf(earlier, statuses, run.corpus(earlier.sources), corpus)
  const allowance = leftInAll(run.limits, state)

  const checker = run.branch('checker', { agent: 'checker', allowance, isDispensable: true })
  const checking = checker.step('compare', 'Comparing each claim with its sources')
  const sourceNow = (was: string): Source[] =>
    corpus.sources.filter(
      ({ snapshotId }) => snapshotId === (statuses.find((status) => status.was === was)?.now ?? was),
    )
  const judged = markRestated(await judgeOpen(assessClaims(earlier.report.blocks, anchors), sourceNow, run, checker))
  checking.done(`Compared ${countOf(judged.length, 'claim')} with the sources`)

  // A Quotes only report stays one.
  const writes = earlier.writtenBy !== null
  const writer = run.branch('writer', {
    agent: 'writer',
    allowance: minus(allowance, checker.spent()),
    isDispensable: true,
  })
  const writing = writer.step('update', 'Bringing the report up to date')
  const rewritten = await rewriteOutdated(writer, writes ? judged : [], anchors, earlier.questions)
  // A rival figure that replaces nothing may be news.
  const told = anchors.filter((anchor) => anchor.rivals.length === 0 || !isCleared(anchor, judged))
  const around = { earlier, statuses, anchors: told, corpus }
  const news = await findNews(around, writes && run.hasModel, run, writer)
  const { written, suspicions, problem } =
    writes && news.length > 0
      ? await writeAdditions(writer, news, judged, earlier.questions, run.input.instructions)
      : quotedAdditions(news, judged)
  const cited = [...anchors.flatMap(({ now }) => now), ...(written?.flatMap((one) => one.cited) ?? news)]
  const retractions = await checkRetractions(cited, run)
  const assessments = markRetracted(await withContradictions(writer, judged, suspicions), retractions)

  const { manuscript, changes } = assemble(earlier.report, {
    anchors,
    assessments,
    rewritten,
    written: written ?? [],
    quoted: written === null ? news : [],
    date: run.input.date,
  })
  const { draft, notes } = withRetractions(finishLike(earlier.report, manuscript, corpus), retractions, run)
  const refresh: Refresh = {
    since: earlier.date,
    changes,
    untouched: countUntouched(draft),
    sources: statuses.map(({ source, name, state: found, reason }) => ({ source, name, state: found, reason })),
    searched: freshSources(around).filter(({ snapshotId }) => !statuses.some(({ now }) => now === snapshotId)).length,
  }
  writing.done(
    changes.length === 0 ? 'Found nothing to change' : 'Brought the report up to date',
    summariseRefresh(refresh),
  )

  const shortfalls = [
    ...shortfallsOfCap(run),
    ...(problem === null ? [] : [`What is new is quoted, since the model did not write it up: ${problem}.`]),
  ]
  run.announce({ type: 'refreshed', refresh })
  run.announce({
    type: 'report',
    report: {
      ...draft,
      writtenBy: rewritten.size > 0 || written?.length ? withWriter(earlier.writtenBy, run) : earlier.writtenBy,
      draftNumber: null,
      notes: [...notes, ...state.shortfalls, ...shortfalls, ...state.notes, ...notesOnHeadings(draft, anchors)],
      coverage: coverageOf(corpus.sources, draft.citations),
    },
  })
  return { shortfalls, spent: plus(checker.spent(), writer.spent()) }
}

function countUntouched({ blocks }: Draft): Refresh['untouched'] {
  const untouched = sentencesOf(blocks).filter(({ change }) => change?.kind === 'holds')
  const doubted = untouched.filter(isOpenDoubt).length
  return { sound: untouched.length - doubted, doubted }
}

function withWriter(writtenBy: string | null, run: RunContext): string | null {
  const models = run.view().usage.filter(({ agent, attempts, failures }) => agent === 'writer' && attempts > failures)
  return [...new Set([...(writtenBy?.split(' and ') ?? []), ...models.map(({ model }) => model)])].join(' and ') || null
}

/** A heading has nowhere to carry a mark. */
function notesOnHeadings({ title, blocks }: Draft, anchors: Anchor[]): string[] {
  return [title, ...blocks.flatMap((block) => (block.type === 'heading' ? block.text : []))]
    .filter((text) => dependencesOf(text, text, [], anchors).some(({ isLost }) => isLost))
    .map((text) => `The heading “${shorten(text, 80)}” has a figure that its source no longer gives.`)
}

/** Has a judge settle the claims whose passages were edited in ways that code cannot weigh. */
async function judgeOpen(
  assessments: Assessment[],
  sourceNow: (oldSnapshotId: string) => Source[],
  run: RunContext,
  branch: Branch,
): Promise<Assessment[]> {
  const open = assessments.filter(({ isOpen }) => isOpen)
  const withRemoval = open.filter(({ isQuote, own }) => !isQuote && own.some(hasRemoval))
  const anchored = open.filter((one) => !withRemoval.includes(one))
  const sourcesOf = ({ own }: Assessment): Source[] => own.flatMap(({ old }) => sourceNow(old.snapshotId))

  const weighed = await checkAgainstEvidence(branch, anchored.map(claimOf))
  const sought = withRemoval.map((one) => ({ ...claimOf(one), sources: sourcesOf(one) }))
  const grounded = sought.length === 0 ? [] : await groundClaims(run, branch, sought)
  const verdicts = new Map([...anchored, ...withRemoval].map((one, index) => [one, [...weighed, ...grounded][index]]))

  // The small model doubts some sound claims, so its doubt counts only if it had none of the old passage.
  const unsure = open.filter((one) => verdicts.get(one)?.judge === 'local' && doubtOf(verdicts.get(one)) > 0)
  const baselines = await checkAgainstEvidence(
    branch,
    unsure.map((one) => ({ ...claimOf(one), cited: one.own.map(({ old }) => old) })),
  )

  return assessments.map((one) => {
    const verdict = verdicts.get(one)
    if (!verdict) return one
    if (one.isQuote) return verdict.isContradicted && verdict.fault === null ? { ...one, kind: 'contradicted' } : one
    // The nearest sentence is cited only if it bears on the claim.
    const found = grounded[withRemoval.indexOf(one)]
    const bears = found && (found.isContradicted || (found.judge !== null && found.verdict !== 'unsupported'))
    return settle({ ...one, cited: bears ? found.excerpts : one.cited }, verdict, baselines[unsure.indexOf(one)])
  })
}

function claimOf({ sentence, cited, lead, place }: Assessment): EvidencedClaim {
  const { calculations } = sentence
  return {
    text: textOf(sentence),
    cited,
    calculations,
    lead: lead ? textOf(lead) : undefined,
    place: place ?? undefined,
  }
}

function settle(claim: Assessment, weighed: EvidenceCheck, baseline: EvidenceCheck | undefined): Assessment {
  const { sentence, own } = claim
  const { verdict, judge, calculations, calculation, unfound, isContradicted, fault } = weighed
  const causes = own.filter(isTouched)
  const edit = describeEdit(causes)
  const doubt = unconfirmed(sentence, edit)
  const isQualified = causes.some((anchor) => anchor.isQualified || (anchor.rivals.length > 0 && doubt !== null))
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
    return doubtOf(weighed) > 0
      ? claim
      : { ...claim, judgement: { verdict, reason: null, judge, calculations, calculation } }

  const reason = [edit, isWorse && weighed.reason].filter(Boolean).join(' ')
  let judgement: Judgement = { verdict: 'unchecked', reason: null, judge: null }
  if (claim.cited.length === 0) judgement = { verdict: 'unsupported', reason: edit, judge: 'code' }
  else if (isWorse || isRefuted) judgement = { verdict, reason, judge, unfound }
  else if (isQualified && doubt) judgement = doubt
  else if (isQualified || isReversed) judgement = { verdict: 'partly', reason, judge: 'code' }
  return {
    ...claim,
    kind: isRefuted ? 'contradicted' : 'changed',
    reason: judgement.reason ?? `${edit} Nothing could judge whether it still says this.`,
    causes,
    judgement,
  }
}

function doubtOf(judged: Pick<Sentence, 'verdict' | 'unfound'> | undefined): number {
  return judged?.verdict === 'partly' ? 1 : judged?.verdict === 'unsupported' || judged?.unfound ? 2 : 0
}
