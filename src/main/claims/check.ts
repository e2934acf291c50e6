import { textOf, VERDICTS } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import type { Asker } from '../agent/context'
import { claimsIn, type PlacedClaim } from '../graphs/claims/claims'
import { proposeRepairs } from '../graphs/claims/repair'
import { settingOf } from '../text/evidence'
import { citedBy, mapSentences, type Manuscript } from './draft/manuscript'
import { judgeClaims, type Judged } from './judge'

export interface Checked {
  manuscript: Manuscript
  repaired: number
  /** Why the model left some sentences unjudged. */
  problem: string | null
}

/**
 * Gives every sentence its verdict. One that fails is repaired once; unless the repair passes, it stays as it was,
 * flagged. A sentence that `earlier` has word for word, on the same evidence, is not judged again.
 */
export async function checkClaims(
  asker: Asker,
  written: Manuscript,
  premises: string[],
  earlier: Manuscript | null,
): Promise<Checked> {
  const { excerpts } = written
  const carried = earlier ? withEarlierVerdicts(written, earlier) : written
  const first = await judgeClaims(asker, claimsIn(carried.blocks), excerpts)
  const judged = mapSentences(carried.blocks, (sentence) => unlessVouched(withJudgement(sentence, first)))

  const claims = claimsIn(judged)
  const known = [...premises, ...new Set(claims.flatMap(({ sentence }) => citedBy(sentence, excerpts).map(settingOf)))]
  // An uncited sentence that nothing has judged may well be reasoning, which is never repaired.
  const failed = claims.filter(({ sentence }) => isDoubted(sentence) && sentence.judge !== null)
  const repairs = await proposeRepairs(asker, failed, excerpts, known)
  const rewritten = [...repairs].flatMap(([claim, sentences]) =>
    sentences.filter(({ verdict }) => verdict !== null).map((sentence) => ({ ...claim, sentence })),
  )
  const second = await judgeClaims(asker, rewritten, excerpts)

  const accepted = new Map(
    [...repairs]
      .map(([{ sentence }, sentences]) => [sentence, sentences.map((one) => withJudgement(one, second))] as const)
      .filter(([, sentences]) =>
        sentences.every((one) => one.verdict === null || (one.judge !== null && !isDoubted(one))),
      ),
  )
  const blocks = mapSentences(judged, (sentence) => accepted.get(sentence) ?? sentence)
  return { manuscript: { ...written, blocks }, repaired: accepted.size, problem: first.problem }
}

export function isDoubted({ verdict }: Sentence): boolean {
  return verdict !== null && VERDICTS[verdict].doubtful
}

/** That a sentence is reasoning is only the writer's word for it until a judge agrees. */
function unlessVouched(sentence: Sentence): Sentence {
  return sentence.verdict === 'analysis' && sentence.judge === null ? { ...sentence, verdict: 'unchecked' } : sentence
}

function withJudgement(sentence: Sentence, { judgements }: Pick<Judged, 'judgements'>): Sentence {
  return { ...sentence, ...judgements.get(sentence) }
}

function withEarlierVerdicts(written: Manuscript, earlier: Manuscript): Manuscript {
  const keyOf = ({ sentence, place }: PlacedClaim): string =>
    JSON.stringify([place, textOf(sentence), sentence.citations.toSorted((a, b) => a - b)])
  const verdicts = new Map(claimsIn(earlier.blocks).map((claim) => [keyOf(claim), claim.sentence]))
  const judgements: Judged['judgements'] = new Map()
  for (const claim of claimsIn(written.blocks)) {
    const before = verdicts.get(keyOf(claim))
    if (claim.sentence.judge === null && before?.judge === 'model') {
      judgements.set(claim.sentence, { verdict: before.verdict, reason: before.reason, judge: 'model' })
    }
  }
  return {
    ...written,
    blocks: mapSentences(written.blocks, (sentence) => withJudgement(sentence, { judgements })),
  }
}
