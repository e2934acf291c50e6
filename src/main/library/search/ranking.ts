import type { Database } from '../../store/database'
import {
  frequencyOf,
  matchPassages,
  type Place,
  type ScoredPassage,
  type StoredPassage,
} from '../../store/library/passages'
import { findSnapshotHead } from '../../store/library/snapshots'
import type { Similar } from '../../store/library/vectors'
import type { Term } from '../../text/terms'

/** How many candidates keyword and vector search each supply. In each list, the last one's score is scaled to zero. */
export const CANDIDATES = 100
const WEIGHT_OF_MEANING = 0.5
/**
 * The reranker's share of the final score. It is worse on questions unlike its training data, so the search score keeps
 * the rest.
 */
const WEIGHT_OF_RERANKER = 0.5
/** Log-odds that are all closer together than this are not stretched to fill the scale. */
const LEAST_SPAN_OF_ODDS = 5

export interface Similarities {
  /** The most similar first. */
  passages: Similar[]
  leastSimilarity: number
}

interface Ranked extends Place {
  /** From 0 to about 1. */
  score: number
}

export function keyOf({ snapshotId, start }: Place): string {
  return `${snapshotId} ${start}`
}

/** Both lists are best first. For a passage that has no vector yet, its keyword score stands in for its similarity. */
export function fuse(matches: ScoredPassage[], similarities: Similarities | null, depth: number): Ranked[] {
  const { passages: similar = [], leastSimilarity = 0 } = similarities ?? {}
  const byWords = scaled(matches, ({ score }) => score, matches[depth - 1]?.score ?? 0)
  const byMeaning = scaled(similar, ({ similarity }) => similarity, similar[depth - 1]?.similarity ?? leastSimilarity)
  const near = similar.slice(0, depth).filter(({ similarity }) => similarity >= leastSimilarity)
  const places = new Map([...matches, ...near].map((place) => [keyOf(place), place]))
  return bestFirst(
    [...places].map(([key, { snapshotId, start }]) => {
      const words = byWords.get(key) ?? 0
      return { snapshotId, start, score: blend(words, byMeaning.get(key) ?? words, WEIGHT_OF_MEANING) }
    }),
  )
}

/** `odds` are those of the first passages, null for one that could not be judged. The rest stay behind them. */
export function rerank<Item extends Ranked>(ranked: Item[], odds: (number | null)[]): Item[] {
  const judged = odds.filter((own) => own !== null)
  if (judged.length === 0) return ranked
  // Beside a passage in another language, the best of several irrelevant ones must not get full marks.
  const best = Math.max(...judged, odds.includes(null) ? 0 : -Infinity)
  const span = Math.max(LEAST_SPAN_OF_ODDS, best - Math.min(...judged))
  return bestFirst(
    ranked.map((item, index) => {
      const own = odds[index]
      const opinion = own === undefined ? 0 : own === null ? item.score : 1 - (best - own) / span
      return { ...item, score: blend(item.score, opinion, WEIGHT_OF_RERANKER) }
    }),
  )
}

function scaled<Item extends Place>(items: Item[], valueOf: (item: Item) => number, zero: number): Map<string, number> {
  const span = items[0] ? valueOf(items[0]) - zero : 0
  return new Map(items.map((item) => [keyOf(item), span > 0 ? Math.max(0, (valueOf(item) - zero) / span) : 0]))
}

function blend(first: number, second: number, weightOfSecond: number): number {
  return first * (1 - weightOfSecond) + second * weightOfSecond
}

function bestFirst<Item extends Ranked>(items: Item[]): Item[] {
  return items.toSorted((a, b) => b.score - a.score)
}

/** A passage as a model reads it: under its document's title, and its heading or its table's header. */
export function textToRead(db: Database, { snapshotId, context, text }: StoredPassage): string {
  return underHeadings(findSnapshotHead(db, snapshotId)?.title ?? null, context, text)
}

/** A line each, and a heading that repeats the title only once. */
export function underHeadings(title: string | null, context: string | null, text: string): string {
  return [...new Set([title, context]), text].filter(Boolean).join('\n')
}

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
