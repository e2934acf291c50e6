import { unaccentedWords } from '../../text/folding'
import type { Work } from '../../web/types'
import { sharesTitle } from '../../workflows/audit/match-library'

const QUOTED = /[“"‘]([^“”"]{12,})[”"’]/
/** In author-date styles the title follows the year. */
const AFTER_YEAR = /\(\d{4}[a-z]?\)\. (?:[^\s.]+ ){2}\p{L}/u
const FEWEST_TITLE_WORDS = 3

/** Whether an entry gives a title, and that is not the one registered for its DOI. Some styles give none. */
export function namesOtherTitle(
  entry: string,
  { title, authors, year }: Pick<Work, 'title' | 'authors' | 'year'>,
): boolean {
  const words = entry.replace(/\S*(?:https?:|10\.\d{4,9}\/)\S+/g, '')
  // A citation often leaves out the subtitle.
  const main = title.split(/[:?] /)[0] ?? title
  if (sharesTitle(title, words) || (unaccentedWords(main).length >= FEWEST_TITLE_WORDS && sharesTitle(main, words)))
    return false
  const parts = words.split(/[.,;()]/).filter((part) => !/\d{4}/.test(part) || part.length > 30)
  // A journal's name has capitals throughout, and so may a title. Only the author and the year tell those apart.
  if (
    QUOTED.test(words) ||
    AFTER_YEAR.test(words) ||
    parts.some((part) => (part.match(/ \p{Ll}{4,}/gu)?.length ?? 0) >= 2)
  )
    return true
  const family = unaccentedWords(authors[0] ?? '').at(-1)
  const isSameWork =
    family !== undefined && unaccentedWords(words).includes(family) && words.includes(String(year ?? ''))
  return (
    !isSameWork &&
    parts.some((part) => unaccentedWords(part).filter((word) => word.length > 2).length >= FEWEST_TITLE_WORDS)
  )
}
