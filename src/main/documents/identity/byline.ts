import { isUnspaced } from '../join-lines'
import type { PrintedLine } from '../reader'
import { isSameSize } from '../readers/pdf/layout/geometry'

/** A raised number, such as an affiliation's, may come with a caret. */
const NOTE_MARKS = /[*^∗†‡§¶✉⋆˒⁰¹²³⁴-⁹\d]+|\( ?\)/gu
const MEMBERSHIP =
  /,? (?:(?:Student|Senior|Life|Graduate Student) )?(?:Member|Fellow), IEEE|,? (?:Ph\.?D|M\.?D|MSc|MPH)\b\.?/g
const NAME_PART = String.raw`(?:\p{Lu}['’]?\p{L}*\p{Ll}(?:-\p{L}+)*|(?:\p{Lu}\.-?)+|\p{Lu})`
const PARTICLE = '(?:van|von|der|den|de|del|della|di|da|dos|du|la|le|bin|al|ter) '
const NAME = new RegExp(String.raw`^(?:${NAME_PART} (?:${PARTICLE})*){1,4}(?=\S{2})${NAME_PART}$`, 'u')
const NOT_A_PERSON =
  /universi|institut|department|school|college|faculty|laborator|\b(?:labs?|cent(?:er|re)|research|group|team|inc|ltd|corp\w*|hospital|foundation|society|academy|office|united|new|san|anonymous|authors?|article|paper|report|review|draft|version|abstract|the)\b/i
/** What shows that a page is a paper's first, where the line under the title names its authors. */
const SIGN_OF_A_PAPER = /^abstract\b|\S@\S+\.\w|universi|institut|department of/i

export const BY = /^(?:prepared |written )?by:? /i
const MOST_LINES = 12

/**
 * The people named under the title, or none unless the whole of a line is names. `text` is the document's, and
 * `declared` are the authors in its metadata.
 */
export function authorsIn(underTitle: readonly PrintedLine[], text: string, declared: readonly string[]): string[] {
  const [first] = underTitle
  if (!first) return []
  const isByline =
    BY.test(first.text) ||
    underTitle.some((line) => SIGN_OF_A_PAPER.test(line.text)) ||
    namesIn(first.text).some((name) => declared.includes(name))
  if (!isByline) return []
  const letters = affiliationLettersIn(underTitle)
  const namesOf = (line: string): string[] => withoutLetters(namesIn(line), letters)
  let authors: string[] = []
  let byline = ''
  // Where the type is unknown, each is a whole paragraph.
  for (const { text: own, size = 0, font } of underTitle.slice(0, first.font === undefined ? 1 : MOST_LINES)) {
    if (!isSameSize(size, first.size ?? 0) || font !== first.font) break
    const runsOn = /(?:[,&]|\band|\b\p{Lu}\.)$/u.test(byline.replace(NOTE_MARKS, '').trim()) || own.startsWith('and ')
    const breaksName = isOneWord(namesOf(byline).at(-1)) || (isOneWord(namesIn(own)[0]) && own.includes(' and '))
    // After a finished list, a line with one name on it is more likely an employer.
    if (byline !== '' && !runsOn && !breaksName && Math.min(namesIn(own).length, authors.length) < 2) break
    byline += runsOn || breaksName ? ` ${own}` : `, ${own}`
    const names = namesOf(byline)
    // Half a list would be cited as if it were the whole.
    authors = names.every((name) => isPerson(name, text)) ? names : runsOn || breaksName ? [] : authors
  }
  return authors
}

/** A raised letter is read as a plain one, as in "aUniversity of London". A line of prose may start with "a" too. */
function affiliationLettersIn(underTitle: readonly PrintedLine[]): string[] {
  const lettered = underTitle.slice(0, MOST_LINES).flatMap(({ text }) => (/^[a-z] ?\p{Lu}/u.test(text) ? text : []))
  const [first = ''] = lettered
  return first.startsWith('a') && SIGN_OF_A_PAPER.test(first) ? lettered.map((text) => text.charAt(0)) : []
}

/** Takes off the letters that point to affiliations, but only if every name ends in one. */
function withoutLetters(names: string[], letters: string[]): string[] {
  const people = names.filter((name) => !letters.includes(name))
  const areMarked = people.every((name) => letters.includes(name.slice(-1)))
  return areMarked ? people.map((name) => name.slice(0, -1).trim()) : names
}

function isOneWord(name: string | undefined): boolean {
  return name?.includes(' ') === false
}

export function namesIn(byline: string): string[] {
  return byline
    .replace(MEMBERSHIP, '')
    .replace(NOTE_MARKS, ',')
    .replace(/^[, ]*(?:prepared |written )?by:? /i, '')
    .split(/[,;&·•]|(?<![^\s,])and(?![^\s,])/)
    .flatMap((name) => name.trim().replace(/ +/g, ' ') || [])
}

/** A subtitle in capitals looks like a name, but its words also occur in lower case in the document's `text`. */
export function isPerson(name: string, text: string): boolean {
  const isOrdinary = (word: string): boolean => text.includes(` ${word.toLowerCase()} `)
  return NAME.test(name) && !NOT_A_PERSON.test(name) && !name.split(' ').every(isOrdinary)
}

/** `page` is in lower case. One word is a login, except in scripts whose names have no space. */
export function isPrinted(name: string, page: string): boolean {
  if (isUnspaced(name) || /^[가-힣]{2,4}$/.test(name))
    return page.replaceAll(' ', '').includes(name.replaceAll(' ', ''))
  return name.includes(' ') && page.includes(name.toLowerCase())
}
