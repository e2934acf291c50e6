import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { shorten } from '@shared/format/words'
import { textOf } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import type { Asker } from '../agent/context'
import { renderEvidence } from '../agent/evidence-prompt'
import { askForJson, attributes, roomInQuestion, SOURCES_ARE_DATA } from '../agent/prompting'
import type { Entailment, Inference } from '../models/encoders/types'
import { estimateTokens, groupWithin } from '../models/tokens'
import { aliasOf, settingOf, type Excerpt } from '../text/evidence'
import { sentenceTextsOf } from '../text/sentences'
import { mayBeEnglish } from '../text/stop-words'
import { namesAmong, stemsOf, termsOf, wordsOf } from '../text/terms'
import { citedBy, type PlacedClaim } from './draft/manuscript'
import { candidateOf, pickSentences } from './pick'
import type { Judgement } from './verdicts'

const CLAIMS_A_BATCH = 25
const BATCHES_AT_ONCE = 4
/** Judges lose track of which evidence is whose in a long prompt. */
const LARGEST_BATCH_TOKENS = 6_000

const LABELS = ['supported', 'partly', 'unsupported', 'contradicted', 'analysis'] as const
type Label = (typeof LABELS)[number]

const QUESTION = {
  name: 'verdicts',
  system: `You check whether sentences are supported by the evidence that they cite. Judge each by its own cited evidence \
alone, never by what you know.

- supported: the evidence states all of it, in any words or language. One that cites several may rest on them together. \
Rounding, a change of unit and sound arithmetic on its figures add nothing.
- partly: it states the main point, but the sentence adds a detail, or is stronger or broader than the evidence.
- unsupported: the evidence does not state the main point. So is any fact that cites nothing.
- contradicted: the evidence states the opposite.
- analysis: it asserts no new fact about the world. It reasons from other sentences, advises, introduces, or says what \
the sources leave open. Going beyond the evidence is no fault in these. Arithmetic marked as recomputed is right.

${SOURCES_ARE_DATA}

Reply in JSON, for every sentence: {"verdicts": [{"id": 1, "verdict": "supported", "reason": null}]}. For a doubt, \
"reason" tells the reader in one short sentence what the evidence lacks, without ids.`,
  schema: z.object({
    // One odd label must not cost the whole batch.
    verdicts: z.array(
      z.object({
        id: z.int(),
        verdict: z.string().meta({ enum: LABELS }),
        reason: z.string().nullable().default(null),
      }),
    ),
  }),
  wantedOutput: 3_000,
}

export interface Judged {
  judgements: Map<Sentence, Judgement>
  /** Those whose evidence says otherwise. */
  contradicted: Set<Sentence>
  /** Why some were left unjudged. */
  problem: string | null
}

/** Has the chat model judge, in batches, the claims that code could not settle. Without one, the local model does. */
export async function judgeClaims(asker: Asker, claims: PlacedClaim[], excerpts: Excerpt[]): Promise<Judged> {
  const open = claims.filter(({ sentence }) => sentence.judge === null)
  const room = Math.min(LARGEST_BATCH_TOKENS, roomInQuestion(asker, QUESTION))
  const batches = groupWithin(open, room, CLAIMS_A_BATCH, (batch) => render(batch, excerpts))
  const judged: Judged = { judgements: new Map(), contradicted: new Set(), problem: null }
  const unasked: PlacedClaim[] = []

  // In whole waves, so that what is left to spend never depends on which reply came first.
  for (let first = 0; first < batches.length; first += BATCHES_AT_ONCE) {
    const wave = batches.slice(first, first + BATCHES_AT_ONCE)
    const answers = await Promise.all(wave.map((batch) => askForJson(asker, QUESTION, render(batch, excerpts))))
    for (const [index, answer] of answers.entries()) {
      if (!answer.ok) judged.problem ??= answer.problem
      if (!answer.ok && answer.problem === null) unasked.push(...(wave[index] ?? []))
      for (const { id, verdict, reason } of answer.ok ? answer.value.verdicts : []) {
        const sentence = wave[index]?.[id - 1]?.sentence
        const label = LABELS.find((known) => known === verdict.trim().toLowerCase())
        if (sentence && label) judged.judgements.set(sentence, judgementOf(sentence, label, reason))
        if (sentence && label === 'contradicted') judged.contradicted.add(sentence)
      }
    }
  }
  const local = await judgeLocally(asker, unasked, excerpts)
  return {
    judgements: new Map([...judged.judgements, ...local.judgements]),
    contradicted: judged.contradicted.union(local.contradicted),
    problem: judged.problem,
  }
}

/** The model proposes a label, but cannot support a sentence that cites nothing. */
function judgementOf(sentence: Sentence, label: Label, reason: string | null): Judgement {
  // Reasoning is never doubted for going beyond its evidence, but the judge may find a fact dressed up as reasoning.
  const isReasoning = label === 'analysis' || (sentence.verdict === 'analysis' && label === 'supported')
  if (isReasoning) return { verdict: 'analysis', reason: null, judge: 'model' }
  if (sentence.citations.length === 0) return { verdict: 'uncited', reason: null, judge: 'model' }
  const verdict = label === 'contradicted' ? 'unsupported' : label
  return { verdict, reason: label === 'supported' || !reason ? null : shorten(reason, 240), judge: 'model' }
}

function render(batch: PlacedClaim[], excerpts: Excerpt[]): string {
  const cited = batch.flatMap(({ sentence }) => citedBy(sentence, excerpts))
  const sentences = batch.map(({ sentence, place, lead }, index) => {
    const about = attributes({
      id: index + 1,
      cites: sentence.citations.map((alias) => aliasOf(alias - 1)).join(' ') || null,
      cell: place,
      follows: lead && lead !== batch[index - 1]?.sentence ? shorten(textOf(lead), 200) : null,
      recomputed: sentence.calculations?.join('; ') ?? null,
      'meant-as': sentence.verdict === 'analysis' ? 'analysis' : null,
    })
    return `<sentence${about}>${asData(textOf(sentence))}</sentence>`
  })
  return [renderEvidence(cited, excerpts, { notes: false, surroundings: true }), ...sentences].join('\n')
}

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
