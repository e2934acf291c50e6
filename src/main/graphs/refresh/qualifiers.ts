import { coverageBy, likeness } from '../../library/word-overlap'
import { editBetween, type Alignment, type Line } from '../../workflows/refresh/align'

const NEGATION =
  /\b(?:not|no|never|none|neither|nor|cannot|nicht|keine?[mnrs]?|pas|jamais|nunca|non|không)\b|n['’]t\b|[不没未]|ない/gi
const TAKES_BACK =
  /\b(?:correct(?:ion|ed)|errat(?:um|a)|corrigendum|retract\w+|withdrawn|supersede[ds]|no longer|incorrect\w*|inaccurate|untrue|false\w*|wrong\w*|myths?|mistaken?|in error|erroneous\w*|outdated|obsolete|disprove[dn]|debunked|refuted|revoked|overturned|misconceptions?|not (?:true|correct|the case)|korrektur|falsch|faux|falso)\b/gi
const POINTS_AT_TEXT =
  /^\W*(?:correction|erratum|corrigendum|update|note|myth|false)\b|\b(?:this|that|these|those|it|above|below|following|previous\w*|earlier|figures?|claims?|statements?|findings?|results?)\b|:$/i
const TAKES_ALL_BACK =
  /^\W*(?:retracted|withdrawn)\b|\bthis (?:article|paper|report|study|page|document|post|guidance) (?:has been|was|is)(?: now)? (?:retracted|withdrawn|superseded)/i
/** With this much of a quote's wording, a sentence is about the same thing. */
const SAME_SUBJECT = 0.4
const SAME_CLAUSE = 0.6
const CLAUSE_END = /[,;:] /

/** Clause by clause, since a "not" in one that was only added reverses nothing. */
export function reversesPolarity(was: string, now: string): boolean {
  const clauses = now.split(CLAUSE_END)
  const isDenial = (clause: string): boolean => countMatches(NEGATION, clause) % 2 === 1
  return was.split(CLAUSE_END).some((clause) => {
    const [likest = clause] = clauses.toSorted((a, b) => likeness(clause, b) - likeness(clause, a))
    return likeness(clause, likest) >= SAME_CLAUSE && isDenial(clause) !== isDenial(likest)
  })
}

/** A heading that now takes back what is under it, or columns that are now others. */
export function isRecast(was: Line, now: Line): boolean {
  const [before, after] = [was.context ?? '', now.context ?? '']
  if (was.isRow && now.isRow) return editBetween(before, after) !== 'none'
  return countMatches(TAKES_BACK, after) > countMatches(TAKES_BACK, before) || reversesPolarity(before, after)
}

/** The new words that may take back a quote which itself stands: beside it, or a correction anywhere in the source. */
export function qualifiersOf(quote: Line[], alignment: Alignment): Line[] {
  const { after, added } = alignment
  const places = quote.map((line) => after.indexOf(line))
  const [preceding, following] = [places.map((place) => after[place - 1]), places.map((place) => after[place + 1])]
  const words = quote.map(({ text }) => text).join(' ')

  return added.filter((line) => {
    const { text } = line
    const isBeside = preceding.includes(line) || following.includes(line)
    const takesBack = countMatches(TAKES_BACK, text) > 0
    if (quote.includes(line) || (!isBeside && !takesBack)) return false
    const leadsIn = preceding.includes(line) && text.endsWith(':')
    const isAboutIt = coverageBy([text], words) >= SAME_SUBJECT
    const isPointed = TAKES_ALL_BACK.test(text) || isAboutIt || (isBeside && POINTS_AT_TEXT.test(text))
    if (!leadsIn && !isPointed) return false

    // What it said before it was edited, if it is not new.
    const was = alignment.originOf(line)?.text
    if (was !== undefined && editBetween(was, text) !== 'words') return false
    if (leadsIn && was !== undefined) return true
    if (countMatches(TAKES_BACK, text) > countMatches(TAKES_BACK, was ?? '')) return true
    // A neighbour that is turned round speaks of its own fact.
    return isBeside && was === undefined && countMatches(NEGATION, text) > 0 && (leadsIn || isAboutIt)
  })
}

function countMatches(pattern: RegExp, text: string): number {
  return text.match(pattern)?.length ?? 0
}
