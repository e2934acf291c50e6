import { unmatchedFigures } from '../../text/figures/match'
import { stemsOf } from '../../text/terms'
import type { Edit } from './align'

const TOKEN = /\p{Nd}+(?:[.,]\p{Nd}+)*|[\p{L}\p{M}]+|[%\p{Sc},;\n]/gu
const ENDS_CLAUSE = /^(?:[,;\n]|and|but|while|whereas)$/
/** A passage whose mention of a figure is worded this much like the claim's, next to the best, is one that it rests on. */
const SHARE_OF_CLOSEST = 0.6
/** A word in the next clause or cell is this much further off. */
const DISTANCE_OF_A_CLAUSE = 3
const WORTH_OF_A_SHORT_WORD = 0.3
/** For a figure with no place among its words: a date, a number in words, or an input of the arithmetic. */
const ASSUMED_DISTANCE = 3

/** A line of evidence then and now, each with the heading or the columns that say what it is of. */
export interface Trace {
  was: string
  now: string
  edit: Edit
}

/** The lines of one citation. */
export interface TracedCitation {
  quoted: Trace[]
  /** The sentences on either side, and the title. */
  around: Trace[]
}

export interface Dependence<Cited> {
  figure: string
  on: Cited
  isLost: boolean
}

interface Token {
  text: string
  stem: string
  at: number
  /** How many clauses come before its own. */
  clause: number
}

/**
 * Which citation each figure of `figures` rests on, and whether it still does. A figure rests on the nearest evidence
 * that states it: a quote of its `own`, then the words around that, then the `others`. Where one number stands in
 * several places, the words beside it in `claim` tell which is meant.
 */
export function dependencesOf<Cited extends TracedCitation>(
  claim: string,
  figures: string,
  own: Cited[],
  others: Cited[],
): Dependence<Cited>[] {
  const known = new Map<string, string[]>()
  const lackedBy = (text: string): string[] => {
    const lacked = known.get(text) ?? unmatchedFigures(figures, [text])
    known.set(text, lacked)
    return lacked
  }
  const tiers = [own, others].flatMap((citations) =>
    (['quoted', 'around'] as const).map((part) => citations.map((on) => ({ on, traces: on[part] }))),
  )
  const words = tokensOf(claim)

  return unmatchedFigures(figures, []).flatMap((figure) => {
    const states = (text: string): boolean => !lackedBy(text).includes(figure)
    const stating =
      tiers.find((citations) => citations.some(({ traces }) => traces.some(({ was }) => states(was)))) ?? []
    const tier = stating.some(({ on }) => own.includes(on)) ? stating : mostOnTheSubject(stating, words, states)
    const places = claim === figures ? placesOf(figure, claim, words) : []

    return (places.length > 0 ? places : [null]).flatMap((place) => {
      const closenessIn = (text: string, claimed: Token[] = words): number[] => {
        if (!states(text)) return []
        const tokens = tokensOf(text)
        const mentions = tokens.flatMap((token, index) =>
          /^\p{Nd}/u.test(token.text) && states(withUnit(text, token)) ? index : [],
        )
        return (mentions.length > 0 ? mentions : [null]).map((mention) => closeness(claimed, place, tokens, mention))
      }
      const weighed = tier.map(({ on, traces }) => {
        const lasting = withoutLostNumerals(words, traces)
        const [before, after] = [
          traces.flatMap(({ was }) => closenessIn(was, lasting)),
          traces.flatMap(({ now }) => closenessIn(now, lasting)),
        ]
        const closest = Math.max(...traces.flatMap(({ was }) => closenessIn(was)))
        // Rewording moves every word, so only then is a figure that is stated as often as before taken to stand.
        const isComparable = after.length < before.length || traces.every(({ edit }) => edit !== 'words')
        return { on, closest, isLost: isComparable && Math.max(...after) < Math.max(...before) }
      })
      const bar = Math.max(...weighed.map(({ closest }) => closest)) * SHARE_OF_CLOSEST
      return weighed.filter(({ closest }) => closest >= bar).map(({ on, isLost }) => ({ figure, on, isLost }))
    })
  })
}

/** A sentence that cites nothing does not rest on a passage if another has its figure too, and more of its words. */
function mostOnTheSubject<One extends { traces: Trace[] }>(
  passages: One[],
  words: Token[],
  states: (text: string) => boolean,
): One[] {
  const wanted = new Set(words.filter(({ text }) => /^\p{L}{4}/u.test(text)).map(({ stem }) => stem))
  const shared = passages.map(({ traces }) =>
    wanted.intersection(new Set(traces.flatMap(({ was }) => (states(was) ? stemsOf(was) : [])))),
  )
  return passages.filter(
    (_, index) => !shared.some((more) => more.size > shared[index]!.size && more.isSupersetOf(shared[index]!)),
  )
}

/** A figure that is gone is lost by itself, and must not take those beside it along. */
function withoutLostNumerals(words: Token[], traces: Trace[]): Token[] {
  const kept = new Set(traces.flatMap(({ now }) => tokensOf(now).map(({ text }) => text)))
  return words.map((word) => (/^\p{Nd}/u.test(word.text) && !kept.has(word.text) ? { ...word, stem: '' } : word))
}

function tokensOf(text: string): Token[] {
  let clause = 0
  return [...text.matchAll(TOKEN)].flatMap(({ 0: token, index: at }) => {
    if (!ENDS_CLAUSE.test(token)) return { text: token, stem: stemsOf(token).join(' ') || token, at, clause }
    clause++
    return []
  })
}

/** "4 million", "12%". */
function withUnit(text: string, { text: numeral, at }: Token): string {
  return numeral + (/^ ?(?:%|per cent|\p{L}+)/u.exec(text.slice(at + numeral.length))?.[0] ?? '')
}

function placesOf(figure: string, claim: string, words: Token[]): number[] {
  const [numeral] = tokensOf(figure).filter(({ text }) => /^\p{Nd}/u.test(text))
  return words.flatMap(({ text, at }, index) =>
    text === numeral?.text && claim.startsWith(figure, at - numeral.at) ? index : [],
  )
}

/** How alike the words around two mentions are. The nearer a word is to both, the more it counts. */
function closeness(claim: Token[], place: number | null, source: Token[], mention: number | null): number {
  const [wanted, found] = [weightsAround(claim, place), weightsAround(source, mention)]
  return [...wanted].reduce((sum, [stem, weight]) => sum + weight * (found.get(stem) ?? 0), 0)
}

function weightsAround(tokens: Token[], centre: number | null): Map<string, number> {
  const weights = new Map<string, number>()
  for (const [index, { text, stem, clause }] of tokens.entries()) {
    if (index === centre) continue
    const distance =
      centre === null
        ? ASSUMED_DISTANCE
        : Math.abs(index - centre) + DISTANCE_OF_A_CLAUSE * Math.abs(clause - (tokens[centre]?.clause ?? 0))
    const weight = (text.length > 3 ? 1 : WORTH_OF_A_SHORT_WORD) / Math.sqrt(distance)
    weights.set(stem, Math.max(weight, weights.get(stem) ?? 0))
  }
  return weights
}
