import type { Sentence } from '@shared/report'
import { textOf } from '@shared/report-reading'
import type { Entailment, Inference } from '../../checker'
import { type Excerpt, settingOf } from '../../evidence/evidence'
import { citedBy } from '../../evidence/manuscript'
import { splitSentences } from '../../evidence/sentences'
import type { Judgement } from '../../evidence/verdicts'
import { mayBeEnglish } from '../../library/search/english'
import { wordsOf } from '../../library/terms'
import { estimateTokens } from '../../models/tokens'
import type { Asker } from '../context'
import type { PlacedClaim } from './claims'
import type { Judged } from './judge'
import { candidateOf, coverageBy, pickSentences } from './pick'

/** The model's time grows with its input, and this much takes about half a second. */
export const LOCAL_EVIDENCE_TOKENS = 200
/** Each such step is recorded, so a crash loses a few seconds. */
const CLAIMS_A_STEP = 8
/** A table's cell with fewer words says nothing without its row and column, which this model cannot combine. */
const SHORTEST_CELL = 6

// Fitted on labelled claims; docs/claims.md has the method.
const COVERAGE_WEIGHT = 12
const LEAST_SUPPORT = 8
const LEAST_DENIAL = 0.9
const LEAST_COVERAGE = 0.5

/** Has the local model judge the cited claims that it can read. The others are left as they were. */
export async function judgeLocally(asker: Asker, claims: PlacedClaim[], excerpts: Excerpt[]): Promise<Judged> {
  const readable = claims.flatMap(({ sentence, place }): (Inference & { sentence: Sentence })[] => {
    const claim = textOf(sentence)
    if (sentence.verdict !== 'unchecked' || (place !== null && wordsOf(claim).length < SHORTEST_CELL)) return []
    const evidence = evidenceFor(claim, citedBy(sentence, excerpts).map(settingOf))
    // A short claim that is full of symbols shows its language only by sharing the evidence's words.
    const isEnglish = mayBeEnglish(evidence) && (mayBeEnglish(claim) || coverageBy([evidence], claim) > LEAST_COVERAGE)
    return evidence !== '' && isEnglish ? [{ sentence, claim, evidence }] : []
  })
  const judged: Judged = { judgements: new Map(), contradicted: new Set(), problem: null }
  for (let first = 0; first < readable.length; first += CLAIMS_A_STEP) {
    const step = readable.slice(first, first + CLAIMS_A_STEP)
    const entailments = await asker.entail(step.map(({ claim, evidence }) => ({ claim, evidence })))
    if (entailments === null) break
    for (const [index, { sentence, claim, evidence }] of step.entries()) {
      const entailment = entailments[index]
      if (!entailment) continue
      const { isContradicted, ...judgement } = verdictOf(entailment, coverageBy([evidence], claim))
      judged.judgements.set(sentence, judgement)
      if (isContradicted) judged.contradicted.add(sentence)
    }
  }
  return judged
}

/** The texts whole, if they are short. Otherwise their sentences that bear on the claim, in their own order. */
export function evidenceFor(claim: string, texts: string[], tokens: number = LOCAL_EVIDENCE_TOKENS): string {
  const lines = texts.flatMap((text) => text.split('\n'))
  const sentences = [
    ...new Set(lines.flatMap((line) => splitSentences(line).map(({ start, end }) => line.slice(start, end)))),
  ]
  if (estimateTokens(sentences.join('\n')) <= tokens) return sentences.join('\n')
  const picked = new Set(pickSentences(claim, sentences.map(candidateOf), tokens).map(({ text }) => text))
  // With no word in common there is nothing to choose by, and the judge should still see what the source is about.
  return (picked.size > 0 ? sentences.filter((sentence) => picked.has(sentence)) : sentences.slice(0, 3)).join('\n')
}

/** The model alone passes a claim that adds a detail of its own. Its words are then missing from the evidence. */
function verdictOf({ implies, denies }: Entailment, coverage: number): Judgement & { isContradicted: boolean } {
  const local = { judge: 'local', isContradicted: false } as const
  if (Math.log(implies / (1 - implies)) + COVERAGE_WEIGHT * coverage >= LEAST_SUPPORT)
    return { ...local, verdict: 'supported', reason: null }
  if (coverage < LEAST_COVERAGE)
    return { ...local, verdict: 'unsupported', reason: 'The passage does not seem to say this.' }
  if (denies >= LEAST_DENIAL)
    return { ...local, verdict: 'unsupported', reason: 'The passage seems to say otherwise.', isContradicted: true }
  return { ...local, verdict: 'partly', reason: 'The passage is on this subject, but may not say all of it.' }
}
