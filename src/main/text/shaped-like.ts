import { YEAR } from '@shared/format/figures'
import { stemsOf, termsOf } from './terms'

const KIND = 'memo|memorandum|report|review|brief|briefing|note|paper|profile|template|update|document|proposal'
/** A mention, a file's name, or a few words that end in a kind of document. */
const NAME = String.raw`(?:@["“][^"”]+["”]|@\S*[\p{L}\p{N}]|(?:\S+ ){0,5}?(?:\S+\.[a-z]{2,4}["”]?|(?:${KIND})\b))`
const WRITING = 'write|draft|prepare|produce|make'
/** "Like" alone also introduces examples, so it counts only after a word of writing or at the start of a clause. */
const LIKE = String.raw`(?:(?:structured?|format(?:ted)?|shaped?|organi[sz]ed?|laid out)(?: it)? |(?<=\b(?:${WRITING})\b[^.?!]{0,200}|[,.?!(] ?))(?:just )?like`
const FORM = String.raw`(?:(?:with|in|us(?:e|ing)|follow(?:ing)?) the (?:same )?|same )(?:structure|format|outline|headings|layout|sections) (?:as|of|from)`
const CLAUSE_END = String.raw`(?=\s*(?:[,;:)?!]|\.(?!\w)|$)| (?:on|about|for|but|to)\b)`
const REQUEST = new RegExp(String.raw`[,(]? ?\b(?:${LIKE}|${FORM}|modell?ed on) (${NAME})${CLAUSE_END}\)?`, 'iu')

/** The words by which a question names a document to imitate, as in "like last quarter's memo", and the rest of it. */
export function shapedLike(question: string): { named: string; rest: string } | null {
  const named = REQUEST.exec(question)?.[1]
  if (named === undefined) return null
  const rest = question.replace(REQUEST, '').replace(/(?<=[.?!])\.|^[\s,:;.]+/g, '')
  return { named, rest: rest.trim() || question }
}

/** The file whose name best fits the words. Of equals, it is the latest by the years and numbers in their names. */
export function fileCalled(named: string, names: string[]): string | undefined {
  const terms = termsOf(named.replace(/\.[a-z]{2,4}["”]?$/i, ''))
  // "The 2023 memo" is no other year's, and "the Boeing report" no other firm's.
  const required = terms.filter(({ word, isName }, index) => isName || /\d/.test(word) || index === terms.length - 1)
  const fits = names.flatMap((name) => {
    const stems = stemsOf(name)
    const shared = terms.filter(({ stem }) => stems.includes(stem))
    const isExact = named.toLowerCase().includes(name.slice(name.lastIndexOf('/') + 1).toLowerCase())
    if (shared.length === 0 || !required.every((term) => shared.includes(term))) return []
    return { name, score: shared.length + Number(isExact), order: `${name.match(YEAR)?.[0] ?? 0} ${name}` }
  })
  return fits.toSorted((a, b) => b.score - a.score || b.order.localeCompare(a.order, 'en', { numeric: true }))[0]?.name
}
