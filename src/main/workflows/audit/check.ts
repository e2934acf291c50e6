import { inOrderOfGravity, type AuditedReference, type Finding } from '@shared/audit/schema'
import { countOf } from '@shared/format/words'
import type { RunContext } from '../../agent/context'
import { leftInAll } from '../../agent/spend'
import type { EvidenceCheck } from '../../claims/assess'
import { closestRange, groundClaims } from '../../claims/ground'
import type { Judgement } from '../../claims/verdicts'
import type { CitedClaim } from '../../documents/cited/types'
import type { Source } from '../../store/runs/sources'
import { rangeOf, sourceRangeSchema } from '../../text/evidence'
import { findClaims } from './find-claims'
import { citedTextOf, ownFilesOf } from './read'
import type { AuditState, AuditUpdate, Checked, Located } from './state'

/** Small enough for the progress bar to move, and large enough to fill a model's call. */
const BATCH = 24

const UNCITED = { verdict: 'uncited', judge: 'code', isContradicted: false, fault: null } as const
const OFFER = 'It cites no source. This is the closest passage in your sources: cite it if it supports the sentence.'

/** Judges each claim by the best passages of its own sources. Every batch is journalled as it ends. */
export async function check(state: AuditState, run: RunContext): Promise<AuditUpdate> {
  const text = await citedTextOf(state.audited, run)
  const branch = run.branch('check', { agent: 'checker', allowance: leftInAll(run.limits, state) })
  const step = branch.step('claims', 'Checking each claim against its sources')
  const all = await findClaims(branch, text.claims)
  const claims = all.filter(({ references }) => references.length > 0)
  const words = new Map(text.claims.map((claim) => [claim.sentence, claim.text]))
  const checked: Checked[] = []
  while (checked.length < claims.length) {
    const batch = claims.slice(checked.length, checked.length + BATCH)
    const sourced = batch.map((claim) => ({
      text: claim.text,
      lead: words.get(claim.sentence - 1),
      sources: sourcesOf(claim, state.located),
    }))
    for (const [index, { excerpts, ...weighed }] of (await groundClaims(run, branch, sourced)).entries())
      checked.push({ ...weighed, sentence: batch[index]?.sentence ?? -1, evidence: excerpts.map(rangeOf) })
    step.progress(checked.length, claims.length)
  }
  const judged = checked.filter(({ judge }) => judge !== null).length

  const corpus = run.corpus(usableSources(state, run))
  for (const { sentence, text: claim } of all.filter(({ references }) => references.length === 0)) {
    const offer = await branch.record('offer', claim, sourceRangeSchema.nullable(), () =>
      closestRange(run, corpus, claim),
    )
    checked.push({ ...UNCITED, sentence, reason: offer && OFFER, evidence: offer ? [offer] : [] })
  }
  step.done(`Checked ${judged} of ${countOf(claims.length, 'cited claim')}`)

  const left = checked.filter(
    ({ judge, evidence, unfound }) => judge === null && !unfound && evidence.length > 0,
  ).length
  const unjudged = `${countOf(left, 'claim')} had only the figures and quotations checked`
  if (left === 0) return { checked, spent: branch.spent() }
  if (!run.hasModel)
    return {
      checked,
      notes: [`${unjudged}. To have the rest judged, choose a model or download the checking model in Settings.`],
    }
  const why = run.wasCapped() ? 'to stay within your cap' : 'as the model gave no verdict within the run’s limits'
  return { checked, spent: branch.spent(), shortfalls: [`${unjudged}, ${why}.`] }
}

/** The user's files, and whatever else the text cites. */
export function usableSources({ audited, located }: AuditState, run: RunContext): Source[] {
  const all = [...ownFilesOf(audited.snapshotId, run), ...located.flatMap(({ read }) => read ?? [])]
  return [...new Map(all.map((one) => [one.source, one])).values()]
}

function sourcesOf({ references }: CitedClaim, located: Located[]): Source[] {
  return references.flatMap((place) => located[place]?.read ?? [])
}

type Cited = Pick<AuditedReference, 'label' | 'state' | 'findings' | 'reason'>
type Ruled = Pick<CitedClaim, 'isCovered'> & {
  /** It is a table's cell, or is worked out from a source's rows. */
  isTabular: boolean
}
type ClaimFindings = Judgement & { findings: Finding[] }

/** What is said of a claim, given what the check made of it and what became of the works that it cites. */
export function findingsOn(claim: Ruled, weighed: EvidenceCheck, cited: Cited[]): ClaimFindings {
  const { findings, reason, ...ruling } = ownRuling(claim, weighed, cited)
  if (ruling.verdict === 'uncited') return { ...ruling, findings, reason }
  const remarks = cited.flatMap((one) =>
    one.reason && (one.findings.length > 0 || ruling.verdict === 'unchecked') ? `${one.label}: ${one.reason}` : [],
  )
  return {
    ...ruling,
    findings: inOrderOfGravity([...findings, ...cited.flatMap((one) => one.findings)]),
    reason: [reason, ...new Set(remarks)].filter(Boolean).join(' ') || null,
  }
}

function ownRuling({ isCovered, isTabular }: Ruled, weighed: EvidenceCheck, cited: Cited[]): ClaimFindings {
  const { verdict, reason, judge, fault, isContradicted, calculations, calculation, unfound } = weighed
  const judgement = { verdict, reason, judge, calculations, calculation, unfound }
  if (verdict === 'uncited') return { ...judgement, findings: ['uncited'] }
  const isRejected = verdict === 'unsupported' || verdict === 'partly'
  if (!isRejected && !unfound) return { ...judgement, findings: [] }
  const unchecked = { verdict: 'unchecked', judge: null } as const
  // What was not read may say just this.
  if (cited.some(({ state }) => state !== 'read')) {
    const findings: Finding[] = cited.some(({ state }) => state === 'partial') ? ['unreadable'] : []
    return { ...unchecked, findings, reason: 'What could be read does not settle this.' }
  }
  if (isTabular && judge === 'local') {
    const why = 'The local checking model cannot combine a table’s rows and columns.'
    return { ...judgement, ...unchecked, findings: [], reason: why }
  }
  if (fault !== null) return { ...judgement, findings: ['misquoted'] }
  if (isCovered && !isContradicted) {
    const why = 'It cites nothing itself, and the source cited beside it was not found to say this.'
    return { verdict: 'uncited', reason: why, judge, findings: ['uncited'] }
  }
  return { ...judgement, findings: [isRejected ? 'unsupported' : 'unconfirmed'] }
}
