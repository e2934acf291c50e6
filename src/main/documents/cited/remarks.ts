import { figuresIn } from '../../text/figures/in-sentence'
import { isUnspaced } from '../join-lines'
import type { Statement } from './prose'

const FEWEST_WORDS = 4
const LONGEST_LABEL_WORDS = 8
const QUOTED = /[“"][^“”"]*[”"]/g
/** Not the numeral of "World War I". */
const FIRST_PERSON = /^We\b|(?<!\S \p{Lu}\p{L}* )\bI(?=[ ’'])|\b(?:[Mm]y|me)\b/u
/** The text speaks of itself, or sums up. */
const SIGNPOST =
  /^(?:(?:in )?this (?:report|document|section|chapter|memo|review)|(?:table|figure|section|chapter|appendix) \d|see|overall|in (?:summary|short|conclusion))/i

/**
 * Whether a sentence states no fact, as far as code can tell. This stands only where no chat model decides, and wording
 * never excuses one that has a figure or a citation.
 */
export function isRemark({ words, spans, references, isCovered }: Statement): boolean {
  if (references.length > 0 && !isCovered) return false
  const count = isUnspaced(words) ? words.length / 2 : words.split(' ').length
  const isWhole = /[.!。！][”’"')]?$/.test(words)
  const isLabel = count <= LONGEST_LABEL_WORDS && (!isWhole || spans.every(({ style }) => style !== 'plain'))
  const { amounts, years, dates } = figuresIn(words)
  // "Step 2" and a dated byline are labels.
  if (amounts.length > 0) return isLabel && count <= 2 && !/[%\p{Sc}]/u.test(words)
  if (years.length + dates.length > 0) return isLabel && !isWhole
  if (isLabel || count < FEWEST_WORDS || /[?？:：][”"]?$/.test(words)) return true
  return SIGNPOST.test(words) || FIRST_PERSON.test(words.replace(QUOTED, ''))
}
