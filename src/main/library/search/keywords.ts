import type { Database } from '../../store/database'
import { frequencyOf, matchPassages, type ScoredPassage } from '../../store/library/passages'
import type { Term } from '../../text/terms'

/** A pasted page of text would otherwise become a query of a thousand words. */
export const MAX_TERMS = 48
/** About how many passages a query has scored, where its words are in that many. */
const MOST_SCORED = 4_000
const FEWEST_SCORED = 400

/**
 * Best first by BM25 over all the terms. In a large library, a passage with none but the commonest of them is passed
 * over, unless there are too few others.
 */
export function matchKeywords(db: Database, terms: Term[], scope: string[], limit: number): ScoredPassage[] {
  const words = terms.slice(0, MAX_TERMS).map(({ word }) => word)
  const rarer = rarerOf(db, words)
  const best = rarer.length < words.length ? matchPassages(db, scope, words, limit, rarer) : []
  return best.length === limit ? best : matchPassages(db, scope, words, limit)
}

function rarerOf(db: Database, words: string[]): string[] {
  const rarestFirst = words
    .map((word) => ({ word, frequency: frequencyOf(db, word, 4 * MOST_SCORED) }))
    .toSorted((a, b) => a.frequency - b.frequency)
  const rarer: string[] = []
  let scored = 0
  for (const { word, frequency } of rarestFirst) {
    if (scored >= FEWEST_SCORED && scored + frequency > MOST_SCORED) break
    rarer.push(word)
    scored += frequency
  }
  return rarer
}
