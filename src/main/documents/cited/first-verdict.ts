import type { Verdict } from '@shared/report/schema'
import { isUnspaced } from '../join-lines'
import type { Statement } from './prose'

const FEWEST_WORDS = 4
const LONGEST_LABEL_WORDS = 8
/** The text speaks of itself, or to its reader. */
const SIGNPOST =
  /^(?:(?:in )?(?:this|the (?:following|next|present)) (?:report|document|section|chapter|thesis|essay|article|review|overview|summary|memo|brief|note|table|list)s?\b|here(?:['’]s| is| are)\b|below (?:is|are|we|I)\b|let(?:['’]s| us| me)\b|(?:I|we) (?:hope|will|can|now turn|thank)\b|if you\b|feel free\b|please\b|thank(?:s| you)\b|see (?:also|the|table|figure|section)\b|(?:table|figure|fig\.) \d+[.:]|(?:section|chapter|appendix) [\dA-Z][\d.]* \p{Ll}+s\b|(?:prepared|written|compiled|last updated) (?:by|for|on)\b)/iu
const REASONING =
  /^(?:overall|in (?:summary|short|conclusion|sum|(?:my|our) (?:view|opinion)|other words)|arguably|it remains (?:to be seen|unclear)|(?:more|further) (?:research|work|study) is|only time will|taken together|on balance|therefore|thus|(?:this|that) (?:suggests|means|implies)|(?:I|we) (?:recommend|suggest|think|believe)|consider)\b|\b(?:should|will (?:probably|likely))\b/i
/** "We" may have come along with a sentence that was copied from a paper, and that does need a citation. */
const PERSONAL = /\b(?:I|[Mm]y|[Oo]ur own)\b/
/** A byline or a date, with no other figure. */
const DATELINE =
  /^\D*(?:\d{1,2}(?:st|nd|rd|th)? )?(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\p{Ll}*\.? (?:\d{1,2}, )?\d{4}$/u

/** What can be said of a sentence before any source is read. Null is for one that claims nothing. */
export function firstVerdictOf({ words, spans, references, isCovered }: Statement): Verdict | null {
  if (!/[\p{L}\p{N}]/u.test(words)) return null
  if (references.length > 0 && !isCovered) return /^[^\d]{0,30}[:：]$/.test(words) ? null : 'unchecked'
  const count = isUnspaced(words) ? words.length / 2 : words.split(' ').length
  const hasFigure = /\d/.test(words)
  const isWhole = /[.!。！][”’"')]?$/.test(words)
  const isLabel = spans.every(({ style }) => style !== 'plain') || !isWhole
  if (count < FEWEST_WORDS || /[?？][”"]?$/.test(words) || SIGNPOST.test(words)) return null
  if (!hasFigure && (/[:：]$/.test(words) || (isLabel && count <= LONGEST_LABEL_WORDS))) return null
  if (!hasFigure && REASONING.test(words)) return 'analysis'
  if (
    (tellsOfOwnWork(words) && PERSONAL.test(words)) ||
    (!isWhole && count <= LONGEST_LABEL_WORDS && DATELINE.test(words))
  )
    return null
  return isCovered ? 'unchecked' : 'uncited'
}

const QUOTED = /[“"][^“”"]*[”"]/g
const DOING =
  '(?:use|follow|adopt|extend|train|test|measure|collect|recruit|propose|present|introduce|survey|review|show|compare|evaluate|appl|analy[sz]e|report|set|ran|run|buil[dt]|cho+se|f(?:i|ou)nd|discuss|describe|focus|argue)'
const WORK =
  '(?:work|study|thesis|dissertation|paper|models?|methods?|approach|results?|findings?|experiments?|data|sample|analysis|system|contributions?)'
const OWN_WORK = new RegExp(
  String.raw`\b(?:I|[Ww]e) (?:\p{Ll}+ly |also |then |first |have )?${DOING}(?:s|e?d|y|ied)?\b|\b(?:[Mm]y|[Oo]ur) (?:own )?${WORK}\b`,
  'u',
)

/** Whether the writer tells of their own work, which is in no source that they cite. */
function tellsOfOwnWork(sentence: string): boolean {
  return OWN_WORK.test(sentence.replace(QUOTED, ''))
}
