import { overlaps, type SourceRange, sliceOf } from '../evidence/evidence'
import type { StoredPassage } from '../store/passages'
import type { Corpus, WeightedTerm } from './corpus'
import { stemsOf } from './terms'

const CANDIDATE_PASSAGES = 40
const LONGEST_QUOTE_SENTENCES = 3
/** A second sentence must add this much of the question to earn its place in a quote. */
const COST_OF_A_SENTENCE = 0.08
/** A word in the heading or title places a quote, but answers less than a word in the quote itself. */
const WORTH_OF_CONTEXT = 0.7
/** Next to a much better quote, a weak one is noise. */
const SHARE_OF_BEST = 0.75

/** Any one of these makes a quote relevant: so many of the question's words, carrying so much of its weight. */
const ENOUGH = [
  { words: 2, share: 0.5 },
  { words: 3, share: 0.35 },
  { words: 4, share: 0.25 },
]

interface Candidate extends SourceRange {
  score: number
  wording: string
  /** It, its heading or its document's title has one of the question's names. */
  isNamed: boolean
}

/**
 * The sentences that answer a question as far as words alone can tell, best first. A search ranks whatever shares a
 * word with the question; this also decides that nothing is relevant.
 */
export function bestQuotes(corpus: Corpus, question: string, limit: number): SourceRange[] {
  const terms = corpus.weigh(question)
  // What happened at one place is no evidence about another, however alike the words.
  const names = terms.filter(({ isName }) => isName)
  const scope = names.length === 0 ? corpus.snapshotIds : corpus.snapshotsWith(names)
  const ranked = corpus
    .search(question, CANDIDATE_PASSAGES, scope)
    .flatMap((passage) => candidatesIn(passage, corpus.documentOf(passage.snapshotId).title, terms))
    .toSorted((a, b) => b.score - a.score)
  const candidates = ranked[0]?.isNamed ? ranked.filter(({ isNamed }) => isNamed) : ranked

  const bar = (candidates[0]?.score ?? 0) * SHARE_OF_BEST
  const chosen: Candidate[] = []
  for (const candidate of candidates) {
    if (chosen.length === limit || candidate.score < bar) break
    if (!chosen.some((other) => repeats(candidate, other))) chosen.push(candidate)
  }
  return chosen.map(({ snapshotId, start, end }) => ({ snapshotId, start, end }))
}

/** How a document begins, for a question about all of them. */
export function openingQuote(corpus: Corpus, snapshotId: string): SourceRange[] {
  const passages = corpus.passagesOf(snapshotId)
  // A title page or an address block has no sentence of any length.
  const isProse = (passage: StoredPassage): boolean =>
    passage.kind === 'prose' &&
    passage.sentences.filter((range) => /\S.{60,}[.!?。]$/s.test(sliceOf(passage, range))).length > 1
  const opening = passages.slice(0, 8).find(isProse) ?? passages[0]
  const last = opening?.sentences.slice(0, LONGEST_QUOTE_SENTENCES).at(-1)
  return opening && last ? [{ snapshotId, start: opening.start, end: last.end }] : []
}

function candidatesIn(passage: StoredPassage, title: string, terms: WeightedTerm[]): Candidate[] {
  const context = new Set(stemsOf(`${title} ${passage.context ?? ''}`))
  const sentences = passage.sentences.map((range) => ({ ...range, stems: stemsOf(sliceOf(passage, range)) }))
  const longest = passage.kind === 'table' ? 1 : LONGEST_QUOTE_SENTENCES
  const total = weightOf(terms)

  return sentences.flatMap((first, index) =>
    sentences.slice(index, index + longest).flatMap((last, extra): Candidate[] => {
      const stems = sentences.slice(index, index + extra + 1).flatMap((sentence) => sentence.stems)
      const own = terms.filter(({ stem }) => stems.includes(stem))
      const placed = terms.filter((term) => context.has(term.stem) && !own.includes(term))
      if (own.length === 0 || !isRelevant([...own, ...placed], terms)) return []
      const score = (weightOf(own) + weightOf(placed) * WORTH_OF_CONTEXT) / total - extra * COST_OF_A_SENTENCE
      const isNamed = [...own, ...placed].some(({ isName }) => isName)
      const range = { snapshotId: passage.snapshotId, start: first.start, end: last.end }
      return [{ ...range, score, isNamed, wording: stems.join(' ') }]
    }),
  )
}

/** A short question must be mostly there. No one passage covers a long one, so there several of its words will do. */
function isRelevant(matched: WeightedTerm[], terms: WeightedTerm[]): boolean {
  if (matched.length === terms.length) return true
  const share = weightOf(matched) / weightOf(terms)
  return ENOUGH.some((bar) => matched.length >= bar.words && share >= bar.share)
}

function weightOf(terms: WeightedTerm[]): number {
  return terms.reduce((sum, { weight }) => sum + weight, 0)
}

function repeats(a: Candidate, b: Candidate): boolean {
  return overlaps(a, b) || a.wording.includes(b.wording) || b.wording.includes(a.wording)
}
