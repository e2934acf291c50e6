import { inOrderOfGravity, type AuditedReference, type Finding } from '@shared/audit/schema'
import { countOf } from '@shared/format/words'
import type { RunContext } from '../../agent/context'
import { leftInAll } from '../../agent/spend'
import type { EvidenceCheck } from '../../claims/assess'
import { groundClaims } from '../../claims/ground'
import type { Judgement } from '../../claims/verdicts'
import type { CitedClaim } from '../../documents/cited/types'
import type { Source } from '../../store/runs/sources'
import { rangeOf } from '../../text/evidence'
import { citedTextOf } from './read'
import type { AuditState, AuditUpdate, Checked, Located } from './state'

/** Small enough for the progress bar to move, and large enough to fill a model's call. */
const BATCH = 24

/** Judges each claim by the best passages of its own sources. Every batch is journalled as it ends. */
export async function check(state: AuditState, run: RunContext): Promise<AuditUpdate> {
  const { claims } = await citedTextOf(state.audited, run)
  const branch = run.branch('check', { agent: 'checker', allowance: leftInAll(run.limits, state) })
  const step = branch.step('claims', 'Checking each claim against its sources')
  const sourced = claims.map((claim, index) => {
    const before = claims[index - 1]
    const lead = before?.sentence === claim.sentence - 1 ? before.text : undefined
    return { text: claim.text, lead, sources: sourcesOf(claim, state.located) }
  })
  const checked: Checked[] = []
  while (checked.length < sourced.length) {
    const batch = await groundClaims(run, branch, sourced.slice(checked.length, checked.length + BATCH))
    for (const { excerpts, ...weighed } of batch) checked.push({ ...weighed, evidence: excerpts.map(rangeOf) })
    step.progress(checked.length, sourced.length)
  }
  const judged = checked.filter(({ judge }) => judge !== null).length
  step.done(`Checked ${judged} of ${countOf(claims.length, 'cited claim')}`)

  const left = checked.filter(({ judge, evidence }) => judge === null && evidence.length > 0).length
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

export function sourcesOf({ references }: CitedClaim, located: Located[]): Source[] {
  return references.flatMap((place) => located[place]?.read ?? [])
}

type Cited = Pick<AuditedReference, 'label' | 'state' | 'findings' | 'reason'>
type Ruled = Pick<CitedClaim, 'isCovered'> & { isCell: boolean }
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

function ownRuling({ isCovered, isCell }: Ruled, weighed: EvidenceCheck, cited: Cited[]): ClaimFindings {
  const { verdict, reason, judge, fault, isContradicted, calculations, calculation, unfound } = weighed
  const judgement = { verdict, reason, judge, calculations, calculation, unfound }
  const isRejected = verdict === 'unsupported' || verdict === 'partly'
  if (!isRejected && !unfound) return { ...judgement, findings: [] }
  const unchecked = { verdict: 'unchecked', judge: null } as const
  // What was not read may say just this.
  if (cited.some(({ state }) => state !== 'read')) {
    const findings: Finding[] = cited.some(({ state }) => state === 'partial') ? ['unreadable'] : []
    return { ...unchecked, findings, reason: 'What could be read does not settle this.' }
  }
  if (isCell && judge === 'local')
    return {
      ...unchecked,
      findings: [],
      reason: 'The local checking model cannot read a cell with its row and column.',
    }
  if (fault !== null) return { ...judgement, findings: ['misquoted'] }
  if (isCovered && !isContradicted) {
    const why = 'It cites nothing itself, and the source cited beside it was not found to say this.'
    return { verdict: 'uncited', reason: why, judge, findings: ['uncited'] }
  }
  return { ...judgement, findings: [isRejected ? 'unsupported' : 'unconfirmed'] }
}
