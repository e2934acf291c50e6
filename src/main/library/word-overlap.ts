import { stemsOf, termsOf } from '../text/terms'

const WORTH_OF_A_FIGURE = 0.3

/** The share of the claim's words that the texts have. */
export function coverageBy(texts: string[], claim: string): number {
  const held = new Set(texts.flatMap(stemsOf))
  const terms = termsOf(claim)
  return terms.filter(({ stem }) => held.has(stem)).length / Math.max(1, terms.length)
}

/** The items that share most words with `text`, best first. None that shares no word. */
export function closestTo<Item>(text: string, items: Item[], limit: number, textOf: (item: Item) => string): Item[] {
  const wanted = new Set(termsOf(text).map(({ stem }) => stem))
  return items
    .map((item) => ({ item, shared: wanted.intersection(new Set(stemsOf(textOf(item)))).size }))
    .filter(({ shared }) => shared > 0)
    .toSorted((a, b) => b.shared - a.shared)
    .slice(0, limit)
    .map(({ item }) => item)
}

/** How alike two texts are, from 0 to 1. Unlike coverage, it falls when either has words that the other lacks. */
export function likeness(one: string, other: string): number {
  return likenessOf(new Set(stemsOf(one)), new Set(stemsOf(other)))
}

/** Words count for more than figures, which are what most often changes. */
export function likenessOf(one: Set<string>, other: Set<string>): number {
  const weightOf = (stems: Iterable<string>): number =>
    [...stems].reduce((sum, stem) => sum + (/^\p{Nd}/u.test(stem) ? WORTH_OF_A_FIGURE : 1), 0)
  return (2 * weightOf(one.intersection(other))) / (weightOf(one) + weightOf(other) || 1)
}
