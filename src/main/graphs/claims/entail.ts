import { textOf } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import type { Asker } from '../../agent/context'
import type { Entailment, Inference } from '../../checker'
import { citedBy } from '../../claims/draft/manuscript'
import type { Judged } from '../../claims/judge'
import { candidateOf, pickSentences } from '../../claims/pick'
import type { Judgement } from '../../claims/verdicts'
import { mayBeEnglish } from '../../library/search/english'
import { estimateTokens } from '../../models/tokens'
import { settingOf, type Excerpt } from '../../text/evidence'
import { sentenceTextsOf } from '../../text/sentences'
import { namesAmong, stemsOf, termsOf, wordsOf } from '../../text/terms'
import type { PlacedClaim } from './claims'

/** The model's time grows with its input, and this much takes about half a second. */
export const LOCAL_EVIDENCE_TOKENS = 260
/** Each such step is recorded, so a crash loses a few seconds. */
const CLAIMS_A_STEP = 8
/** A table's cell with fewer words says nothing without its row and column, which this model cannot combine. */
const SHORTEST_CELL = 6

// Fitted on labelled claims; docs/reference/claims.md has the method.
const WEIGHTS = { coverage: 9.5, missingName: -1.5 }
const MOST_MISSING_NAMES = 2
const LEAST_SUPPORT = 3.5
const LEAST_DENIAL = 0.95
const LEAST_COVERAGE = 0.5

/** How much of a claim's wording its evidence has. */
interface Overlap {
  /** From 0 to 1. */
  coverage: number
  missingNames: number
}

/** Has the local model judge the cited claims that it can read. The others are left as they were. */
export async function judgeLocally(asker: Asker, claims: PlacedClaim[], excerpts: Excerpt[]): Promise<Judged> {
  const readable = claims.flatMap(({ sentence, place }): (Inference & Overlap & { sentence: Sentence })[] => {
    const claim = textOf(sentence)
    if (sentence.verdict !== 'unchecked' || (place !== null && wordsOf(claim).length < SHORTEST_CELL)) return []
    const evidence = evidenceFor(claim, citedBy(sentence, excerpts).map(settingOf))
    const overlap = overlapOf({ claim, evidence })
    // A short claim that is full of symbols shows its language only by sharing the evidence's words.
    const isEnglish = mayBeEnglish(evidence) && (mayBeEnglish(claim) || overlap.coverage > LEAST_COVERAGE)
    return evidence !== '' && isEnglish ? [{ sentence, claim, evidence, ...overlap }] : []
  })
  const judged: Judged = { judgements: new Map(), contradicted: new Set(), problem: null }
  for (let first = 0; first < readable.length; first += CLAIMS_A_STEP) {
    const step = readable.slice(first, first + CLAIMS_A_STEP)
    const entailments = await asker.entail(step.map(({ claim, evidence }) => ({ claim, evidence })))
    if (entailments === null) break
    for (const [index, { sentence, ...overlap }] of step.entries()) {
      const entailment = entailments[index]
      if (!entailment) continue
      const { isContradicted, ...judgement } = verdictOf(entailment, overlap)
      judged.judgements.set(sentence, judgement)
      if (isContradicted) judged.contradicted.add(sentence)
    }
  }
  return judged
}

/** The texts whole, if they are short. Otherwise their sentences that bear on the claim, in their own order. */
export function evidenceFor(claim: string, texts: string[], tokens: number = LOCAL_EVIDENCE_TOKENS): string {
  const sentences = [...new Set(texts.flatMap((text) => text.split('\n')).flatMap(sentenceTextsOf))]
  if (estimateTokens(sentences.join('\n')) <= tokens) return sentences.join('\n')
  const picked = new Set(pickSentences(claim, sentences.map(candidateOf), tokens).map(({ text }) => text))
  // With no word in common there is nothing to choose by, and the judge should still see what the source is about.
  return (picked.size > 0 ? sentences.filter((sentence) => picked.has(sentence)) : sentences.slice(0, 3)).join('\n')
}

function overlapOf({ claim, evidence }: Inference): Overlap {
  const held = new Set(stemsOf(evidence))
  const terms = termsOf(claim)
  const missing = terms.filter(({ stem }) => !held.has(stem))
  return {
    coverage: (terms.length - missing.length) / Math.max(1, terms.length),
    missingNames: namesAmong(missing).length,
  }
}

/**
 * The model alone doubts a fair summary of scattered facts, and passes a claim that adds a detail of its own. So its odds
 * count together with how much of the claim's wording the evidence has, unless it is sure that the claim is denied.
 */
function verdictOf(
  { implies, denies }: Entailment,
  { coverage, missingNames }: Overlap,
): Judgement & { isContradicted: boolean } {
  const support =
    Math.log(implies / (1 - implies)) +
    WEIGHTS.coverage * coverage +
    WEIGHTS.missingName * Math.min(MOST_MISSING_NAMES, missingNames)

  const local = { judge: 'local', isContradicted: false } as const
  if (support >= LEAST_SUPPORT && denies < LEAST_DENIAL) return { ...local, verdict: 'supported', reason: null }
  if (coverage < LEAST_COVERAGE)
    return { ...local, verdict: 'unsupported', reason: 'The passage does not seem to say this.' }
  if (denies >= LEAST_DENIAL)
    return { ...local, verdict: 'unsupported', reason: 'The passage seems to say otherwise.', isContradicted: true }
  return { ...local, verdict: 'partly', reason: 'The passage is on this subject, but may not say all of it.' }
}
