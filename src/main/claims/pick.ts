import { estimateTokens } from '../models/tokens'
import { unmatchedFigures } from '../text/figures/match'
import { stemsOf, termsOf } from '../text/terms'
import { unmatchedQuotations } from './verdicts'

/** A word that an earlier pick has already counts for this much, so that a second telling of the point still gets in. */
const REPEATED = 0.25
/** Reading a sentence's figures is slow, so only so many are searched for one that the picks lack. */
const SEARCHED_FOR_FIGURES = 150

export interface Candidate {
  text: string
  stems: Set<string>
}

export function candidateOf(text: string): Candidate {
  return { text, stems: new Set(stemsOf(text)) }
}

/**
 * The sentences that between them say most of what the claim says, best first, in about so many tokens. Whichever states
 * a figure or a quotation of the claim is among them, however it writes it.
 */
export function pickSentences<One extends Candidate>(claim: string, sentences: One[], tokens: number): One[] {
  const weights = new Map(
    termsOf(claim).map(({ stem }) => {
      const holding = sentences.filter(({ stems }) => stems.has(stem)).length
      return [stem, Math.log(1 + sentences.length / (holding + 1))]
    }),
  )
  const gainOf = ({ stems }: One): number =>
    [...weights].reduce((sum, [stem, weight]) => sum + (stems.has(stem) ? weight : 0), 0) / (stems.size + 20) ** 0.3
  const ranked = sentences
    .map((sentence) => ({ sentence, gain: gainOf(sentence) }))
    .toSorted((a, b) => b.gain - a.gain)
    .slice(0, SEARCHED_FOR_FIGURES)
    .map(({ sentence }) => sentence)

  const picked: One[] = []
  for (let room = tokens, left = ranked; ;) {
    left = left.filter((one) => gainOf(one) > 0 && (picked.length === 0 || estimateTokens(one.text) <= room))
    const [best, ...others] = left.toSorted((a, b) => gainOf(b) - gainOf(a))
    if (!best) return withParticulars(claim, picked, ranked)
    picked.push(best)
    room -= estimateTokens(best.text)
    left = others
    for (const [stem, weight] of weights) if (best.stems.has(stem)) weights.set(stem, weight * REPEATED)
  }
}

/** The claim's figures and quotations that the texts lack. */
export function particularsLacking(claim: string, texts: string[]): string[] {
  return [...unmatchedFigures(claim, texts), ...unmatchedQuotations(claim, texts)]
}

function withParticulars<One extends Candidate>(claim: string, picked: One[], ranked: One[]): One[] {
  const lackedBy = (sentences: One[]): string[] =>
    particularsLacking(
      claim,
      sentences.map(({ text }) => text),
    )
  const all = [...picked]
  let lacking = lackedBy(all)
  for (const sentence of ranked) {
    if (lacking.length === 0) break
    const still = new Set(lackedBy([sentence]))
    if (lacking.every((one) => still.has(one))) continue
    all.push(sentence)
    lacking = lacking.filter((one) => still.has(one))
  }
  return all
}
