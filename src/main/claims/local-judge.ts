import { textOf } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import type { Asker } from '../agent/context'
import type { Entailment, Inference } from '../models/encoders/types'
import { estimateTokens } from '../models/tokens'
import { settingOf, type Excerpt } from '../text/evidence'
import { figuresIn } from '../text/figures/in-sentence'
import { isStated } from '../text/figures/match'
import { statedIn } from '../text/figures/stated'
import { sentenceTextsOf } from '@shared/report/split-sentences'
import { mayBeEnglish } from '../text/stop-words'
import { namesAmong, stemsOf, termsOf, wordsOf } from '../text/terms'
import { citedBy, type PlacedClaim } from './draft/manuscript'
import { subjectOf } from './figures/wording'
import { candidateOf, pickSentences } from './pick'
import type { Judged, Judgement } from './verdicts'

/** The model's time grows with its input, and this much takes about half a second. */
export const LOCAL_EVIDENCE_TOKENS = 260
/** Each such step is recorded, so a crash loses a few seconds. */
const CLAIMS_A_STEP = 8
/** A table's cell with fewer words says nothing without its row and column, which this model cannot combine. */
const SHORTEST_CELL = 6
/** Arithmetic bears out "did not rise by 5%" as well as it does "rose by 5%". */
const NEGATION = /\b(?:not|no|never|neither|failed)\b|n['’]t\b/i

// Fitted on labelled claims; docs/reference/claims.md has the method.
const WEIGHTS = { coverage: 9.5, missingName: -1.5 }
const MOST_MISSING_NAMES = 2
const LEAST_SUPPORT = 3.5
const LEAST_DENIAL = 0.95
const LEAST_COVERAGE = 0.5
const LEAST_SUBJECT = 0.6

/** How much of a claim's wording its evidence has. */
interface Overlap {
  /** From 0 to 1. */
  coverage: number
  missingNames: number
  /** It names a thing such as "IL-6" that the evidence does not. */
  lacksName?: boolean
  /** Only for a claim whose figures code has found in a table, or recomputed: the coverage of what they are said to be. */
  subjectCoverage?: number
}

/** Has the local model judge the cited claims that it can read. The others are left as they were. */
export async function judgeLocally(asker: Asker, claims: PlacedClaim[], excerpts: Excerpt[]): Promise<Judged> {
  const judged: Judged = { judgements: new Map(), contradicted: new Set(), problem: null }
  const readable = claims.flatMap(({ sentence, place }): (Inference & Overlap & { sentence: Sentence })[] => {
    const claim = textOf(sentence)
    // It can neither point at a figure nor do a sum, so its opinion of an unconfirmed one is worth nothing.
    if (sentence.verdict !== 'unchecked' || sentence.unfound) return []
    const cited = citedBy(sentence, excerpts)
    const settings = cited.map(settingOf)
    const held = new Set(settings.flatMap(stemsOf))
    const subject = subjectOf(`${place?.replace(/\b(?:row|column):/g, '') ?? ''} ${claim}`)
    const subjectCoverage = subject.filter((stem) => held.has(stem)).length / Math.max(1, subject.length)
    if (sentence.calculation && subjectCoverage === 1 && !NEGATION.test(claim)) {
      judged.judgements.set(sentence, { verdict: 'supported', reason: null, judge: 'code' })
      return []
    }
    if (place !== null && wordsOf(claim).length < SHORTEST_CELL) return []
    const evidence = evidenceFor(claim, cited.map(inWords), LOCAL_EVIDENCE_TOKENS)
    const overlap = overlapOf({ claim, evidence })
    const { amounts, names } = figuresIn(claim)
    const lacksName = names.some(
      (name) => !/^[QH]\d$/.test(name.written) && !isStated(name, statedIn(settings).numbers),
    )
    const isTabular = sentence.calculation !== undefined || (amounts.length > 0 && cited.some(({ table }) => table))
    // A short claim that is full of symbols shows its language only by sharing the evidence's words.
    const isEnglish = mayBeEnglish(evidence) && (mayBeEnglish(claim) || overlap.coverage > LEAST_COVERAGE)
    return evidence !== '' && isEnglish
      ? [{ sentence, claim, evidence, ...overlap, lacksName, ...(isTabular && { subjectCoverage }) }]
      : []
  })
  for (let first = 0; first < readable.length; first += CLAIMS_A_STEP) {
    const step = readable.slice(first, first + CLAIMS_A_STEP)
    const entailments = await asker.entail(step.map(({ claim, evidence }) => ({ claim, evidence })))
    if (entailments === null) break
    for (const [index, { sentence, ...overlap }] of step.entries()) {
      const entailment = entailments[index]
      if (!entailment) continue
      const { isContradicted, ...judgement } = verdictOf(entailment, overlap, sentence)
      judged.judgements.set(sentence, judgement)
      if (isContradicted) judged.contradicted.add(sentence)
    }
  }
  return judged
}

/** The model has learnt from prose, so each row becomes a sentence. */
function inWords(excerpt: Excerpt): string {
  const { table, title } = excerpt
  if (!table) return settingOf(excerpt)
  const rows = table.rows.map(([label = '', ...values]) => {
    const told = values.flatMap((value, index) =>
      value ? [value, table.columns[index + 1]].filter(Boolean).join(' for ') : [],
    )
    return told.length > 0 ? `${label} was ${told.join(' and ')}.` : label
  })
  return [title, [table.caption, table.unit].filter(Boolean).join(', '), ...rows].filter(Boolean).join('\n')
}

/** The texts whole, if they are short. Otherwise their sentences that bear on the claim, in their own order. */
export function evidenceFor(claim: string, texts: string[], tokens: number): string {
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
  { coverage, missingNames, lacksName, subjectCoverage }: Overlap,
  sentence: Sentence,
): Judgement & { isContradicted: boolean } {
  const support =
    Math.log(implies / (1 - implies)) +
    WEIGHTS.coverage * coverage +
    WEIGHTS.missingName * Math.min(MOST_MISSING_NAMES, missingNames)

  const local = { judge: 'local', isContradicted: false } as const
  const isBorneOut = subjectCoverage === undefined ? support >= LEAST_SUPPORT : subjectCoverage >= LEAST_SUBJECT
  const passes = isBorneOut && (denies < LEAST_DENIAL || sentence.calculation !== undefined)
  if (passes && !lacksName) return { ...local, verdict: 'supported', reason: null }
  if (coverage < LEAST_COVERAGE)
    return { ...local, verdict: 'unsupported', reason: 'The passage does not seem to say this.' }
  if (denies >= LEAST_DENIAL)
    return { ...local, verdict: 'unsupported', reason: 'The passage seems to say otherwise.', isContradicted: true }
  return { ...local, verdict: 'partly', reason: 'The passage is on this subject, but may not say all of it.' }
}
