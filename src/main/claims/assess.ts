import { keyOfRange } from '@shared/report/editing'
import { notice } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import type { Asker } from '../agent/context'
import type { Excerpt } from '../text/evidence'
import type { Working } from './figures/derive'
import { judgeClaims } from './judge'
import { judgeByCode, settled, type Judgement } from './verdicts'

export interface EvidencedClaim {
  text: string
  cited: Excerpt[]
  /** The sentence before it, to which its "it" or "that" may refer. */
  lead?: string
  /** For a table's cell: its row and its column. */
  place?: string
  /** Arithmetic that it was given with, to be worked out again. */
  calculations?: string[]
  /** Sums over more of the sources' rows than `cited` may hold. */
  worked?: Working[]
}

export interface EvidenceCheck extends Judgement {
  /** The evidence says otherwise, as opposed to not saying it. */
  isContradicted: boolean
  /** What code found, where it was the judge of a doubt. */
  fault: 'figure' | 'misquote' | null
}

/**
 * The claim check for sentences that no writer of ours has marked up. Code goes first, then the chat model or, without
 * one, the local model. What none of them can judge stays `unchecked`.
 */
export async function checkAgainstEvidence(
  asker: Asker,
  claims: EvidencedClaim[],
  judgeOpen: typeof judgeClaims = judgeClaims,
): Promise<EvidenceCheck[]> {
  // Claims that rest on one passage share it, so that the judge is shown it once.
  const excerpts = [...new Map(claims.flatMap(({ cited }) => cited.map((one) => [keyOf(one), one] as const))).values()]
  const numbers = new Map(excerpts.map((excerpt, index) => [keyOf(excerpt), index + 1]))
  const placed = claims.map((claim) => {
    const { text, cited, lead, place = null, calculations = [], worked = [] } = claim
    const markers = calculations.map((calculation) => ({ at: 0, kind: 'analysis' as const, calculation }))
    const { judgement: byCode, isContradicted = false } =
      cited.length === 0
        ? settled('uncited', null)
        : judgeByCode({ text, place, cited, markers }, { premises: [], excerpts: [], worked })
    const sentence: Sentence = {
      ...notice(text),
      ...byCode,
      citations: cited.flatMap((one) => numbers.get(keyOf(one)) ?? []),
    }
    return { isContradicted, sentence, place, lead: lead === undefined ? null : notice(lead) }
  })
  const { judgements, contradicted } = await judgeOpen(asker, placed, excerpts)

  return placed.map(({ isContradicted, sentence }) => {
    const { spans: _spans, citations: _citations, ...judgement } = { ...sentence, ...judgements.get(sentence) }
    const isFinal = judgement.judge === 'code' && judgement.verdict === 'unsupported'
    const fault = !isFinal ? null : isContradicted ? 'figure' : 'misquote'
    return { ...judgement, isContradicted: isContradicted || contradicted.has(sentence), fault }
  })
}

function keyOf(excerpt: Excerpt): string {
  return keyOfRange(excerpt) + excerpt.quote
}
