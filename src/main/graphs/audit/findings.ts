import { inOrderOfGravity, type AuditedReference, type Finding } from '@shared/audit/schema'
import type { Sentence } from '@shared/report/schema'
import type { Weighed } from '../../claims/assess'
import { unmatchedFigures } from '../../claims/figures/check'
import { isWorkedOut } from '../../claims/figures/derived'
import { tellsOfOwnWork } from '../../documents/cited/own-work'
import type { CitedClaim } from '../../documents/cited/types'

type Cited = Pick<AuditedReference, 'label' | 'state' | 'findings' | 'reason'>
type Ruled = Pick<CitedClaim, 'text' | 'isCovered'> & { isCell: boolean }
export type Ruling = Pick<Sentence, 'verdict' | 'reason' | 'judge'> & { findings: Finding[] }

/** What is said of a claim, given what the check made of `quotes` and what became of the works that it cites. */
export function ruleOn(claim: Ruled, weighed: Weighed, quotes: string[], cited: Cited[]): Ruling {
  const { findings, reason, ...ruling } = ownRuling(claim, weighed, quotes, cited)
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

function ownRuling(claim: Ruled, weighed: Weighed, quotes: string[], cited: Cited[]): Ruling {
  const { isCovered } = claim
  const { verdict, reason, judge, fault, isContradicted } = weighed
  if (verdict !== 'unsupported' && verdict !== 'partly') return { verdict, reason, judge, findings: [] }
  // What was not read may say just this.
  if (cited.some(({ state }) => state !== 'read')) {
    const findings: Finding[] = cited.some(({ state }) => state === 'partial') ? ['unreadable'] : []
    return { verdict: 'unchecked', judge: null, findings, reason: 'What could be read does not settle this.' }
  }
  const excuse = excuseFor(claim, weighed, quotes)
  if (excuse !== null) return { verdict: 'unchecked', judge: null, findings: [], reason: excuse }
  if (fault === 'misquote' || (fault === 'figure' && isContradicted))
    return { verdict, reason, judge, findings: ['misquoted'] }
  if (isCovered && !isContradicted) {
    const why = 'It cites nothing itself, and the source cited beside it was not found to say this.'
    return { verdict: 'uncited', reason: why, judge, findings: ['uncited'] }
  }
  const why = fault === 'figure' ? `${reason} It may be wrong, worked out, or from elsewhere.` : reason
  return { verdict, reason: why, judge, findings: ['unsupported'] }
}

/** Why a doubt is no fault of the sentence, where the check could not have known. */
function excuseFor(
  { text, isCell }: Ruled,
  { judge, fault, isContradicted }: Weighed,
  quotes: string[],
): string | null {
  if (isCell && judge === 'local') return 'The local checking model cannot read a cell with its row and column.'
  if (isContradicted || fault === 'misquote') return null
  if (tellsOfOwnWork(text)) return 'It tells of the writer’s own work, which the source cannot settle.'
  const figures = fault === 'figure' ? unmatchedFigures(text, quotes) : []
  return figures.length > 0 && figures.every((figure) => isWorkedOut(figure, text))
    ? `“${figures[0]}” seems to be the writer’s own arithmetic, and is not in the source.`
    : null
}
