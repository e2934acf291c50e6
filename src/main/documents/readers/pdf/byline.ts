import { isSameSize } from './geometry'
import type { Line } from './lines'

const MOST_LINES = 12
const NOTE_MARKS = /[*∗†‡§¶✉⋆˒⁰¹²³⁴-⁹\d]+|\( ?\)/gu
const MEMBERSHIP =
  /,? (?:(?:Student|Senior|Life|Graduate Student) )?(?:Member|Fellow), IEEE|,? (?:Ph\.?D|M\.?D|MSc|MPH)\b\.?/g
const NAME_PART = String.raw`(?:\p{Lu}['’]?\p{L}*\p{Ll}(?:-\p{L}+)*|(?:\p{Lu}\.-?)+|\p{Lu})`
const PARTICLE = '(?:van|von|der|den|de|del|della|di|da|dos|du|la|le|bin|al|ter) '
const NAME = new RegExp(String.raw`^(?:${NAME_PART} (?:${PARTICLE})*){1,4}(?=\S{2})${NAME_PART}$`, 'u')
const NOT_A_PERSON =
  /universi|institut|department|school|college|faculty|laborator|\b(?:labs?|cent(?:er|re)|research|group|team|inc|ltd|corp\w*|hospital|foundation|society|academy|office|united|new|san|anonymous|authors?|article|paper|report|review|draft|version|abstract|the)\b/i
/** What shows that a page is a paper's first, where the line under the title names its authors. */
const SIGN_OF_A_PAPER = /^abstract\b|\S@\S+\.\w|universi|institut|department of/i

/** The people named under the title, or none unless the whole of a line is names. `text` is the document's. */
export function authorsIn(underTitle: readonly Line[], text: string): string[] {
  const [first] = underTitle
  const isSigned = /^by /i.test(first?.text ?? '')
  if (!first || !(isSigned || underTitle.some((line) => SIGN_OF_A_PAPER.test(line.text)))) return []
  // A subtitle in capitals looks like a name, but its words also occur in lower case.
  const isOrdinary = (word: string): boolean => text.includes(` ${word.toLowerCase()} `)
  const isName = (name: string): boolean =>
    NAME.test(name) && !NOT_A_PERSON.test(name) && !name.split(' ').every(isOrdinary)
  let authors: string[] = []
  let byline = ''
  for (const line of underTitle.slice(0, MOST_LINES)) {
    if (!isSameSize(line.size, first.size) || line.font !== first.font) break
    const own = line.parts.map((part) => part.text).join(', ')
    const runsOn = /(?:[,&]|\band|\b\p{Lu}\.)$/u.test(byline.replace(NOTE_MARKS, '').trim()) || own.startsWith('and ')
    const breaksName = isOneWord(namesIn(byline).at(-1)) || (isOneWord(namesIn(own)[0]) && own.includes(' and '))
    // After a finished list, a line with one name on it is more likely an employer.
    if (byline !== '' && !runsOn && !breaksName && Math.min(namesIn(own).length, authors.length) < 2) break
    byline += runsOn || breaksName ? ` ${own}` : `, ${own}`
    const names = namesIn(byline)
    // Half a list would be cited as if it were the whole.
    authors = names.every(isName) ? names : runsOn || breaksName ? [] : authors
  }
  return authors
}

function isOneWord(name: string | undefined): boolean {
  return name?.includes(' ') === false
}

function namesIn(byline: string): string[] {
  return byline
    .replace(MEMBERSHIP, '')
    .replace(NOTE_MARKS, ',')
    .replace(/^[, ]*by /i, '')
    .split(/[,;&·•]|(?<!\S)and(?!\S)/)
    .flatMap((name) => name.trim().replace(/ +/g, ' ') || [])
}
