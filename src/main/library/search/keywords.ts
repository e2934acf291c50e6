import type { Database } from '../../store/database'
import { frequencyOf, matchPassages, type ScoredPassage } from '../../store/passages'
import type { Term } from '../terms'

/** A pasted page of text would otherwise become a query of a thousand words. */
export const MAX_TERMS = 48
/** About how many passages a query may have scored. */
const MOST_SCORED = 8_000

/**
 * Best first by BM25 over all the terms. In a large library, a passage with none but the commonest of them is passed
 * over, unless there are too few others.
 */
export function matchKeywords(db: Database, terms: Term[], scope: string[], limit: number): ScoredPassage[] {
  const words = terms.slice(0, MAX_TERMS).map(({ word }) => word)
  const rarer = rarerOf(db, words)
  const best = rarer.length > 0 && rarer.length < words.length ? matchPassages(db, scope, words, limit, rarer) : []
  return best.length === limit ? best : matchPassages(db, scope, words, limit)
}

function rarerOf(db: Database, words: string[]): string[] {
  let scored = 0
  return words
    .map((word) => ({ word, frequency: frequencyOf(db, word, MOST_SCORED + 1) }))
    .toSorted((a, b) => a.frequency - b.frequency)
    .filter(({ frequency }) => (scored += frequency) <= MOST_SCORED)
    .map(({ word }) => word)
}
