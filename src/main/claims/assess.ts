import type { Sentence } from '@shared/report/schema'
import type { Asker } from '../agent/context'
import { settingOf, type Excerpt } from '../text/evidence'
import { sentenceTextsOf } from '../text/sentences'
import { coverageBy } from '../text/terms'
import { notice } from './draft/quotes-draft'
import { unmatchedFigures } from './figures/check'
import { derivableIn } from './figures/derived'
import { judgeClaims } from './judge'
import { givenBy, judgeByCode, type Judgement } from './verdicts'

/** A sentence with this much of a claim's wording tells the same fact. */
const SAME_WORDING = 0.7

export interface EvidencedClaim {
  text: string
  cited: Excerpt[]
  /** The sentence before it, to which its "it" or "that" may refer. */
  lead?: string
  /** For a table's cell: its row and its column. */
  place?: string
  /** Its writer may have worked out one of its figures from the others, without saying how. */
  mayDerive?: boolean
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
    const { text, cited, lead, place = null } = claim
    const derivable = claim.mayDerive ? derivableIn(text, cited.map(settingOf)) : []
    const byCode: Judgement =
      cited.length === 0
        ? { verdict: 'uncited', reason: null, judge: 'code' }
        : judgeByCode({ text, cited, markers: [], derivable }, givenBy([], []))
    const sentence: Sentence = {
      ...notice(text),
      ...byCode,
      citations: cited.flatMap((one) => numbers.get(keyOf(one)) ?? []),
    }
    return { claim, derivable, sentence, place, lead: lead === undefined ? null : notice(lead) }
  })
  const { judgements, contradicted } = await judgeOpen(asker, placed, excerpts)

  return placed.map(({ claim, derivable, sentence }) => {
    const { verdict, reason, judge } = judgements.get(sentence) ?? sentence
    if (judge !== 'code' || verdict !== 'unsupported')
      return { verdict, reason, judge, isContradicted: contradicted.has(sentence), fault: null }
    const figures = unmatchedFigures(claim.text, claim.cited.map(settingOf), derivable)
    const isContradicted = figures.length > 0 && givesOtherFigure(claim, figures)
    return { verdict, reason, judge, isContradicted, fault: figures.length > 0 ? 'figure' : 'misquote' }
  })
}

function keyOf({ snapshotId, start, quote }: Excerpt): string {
  return `${snapshotId} ${start} ${quote}`
}

function givesOtherFigure({ text, cited }: EvidencedClaim, figures: string[]): boolean {
  const wording = figures.reduce((rest, figure) => rest.replace(figure, ' '), text)
  return cited
    .flatMap(({ quote }) => sentenceTextsOf(quote))
    .some((told) => coverageBy([told], wording) >= SAME_WORDING && unmatchedFigures(told, [text]).length > 0)
}
