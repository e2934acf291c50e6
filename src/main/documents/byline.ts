import { isUnspaced } from './join-lines'

export const NOTE_MARKS = /[*∗†‡§¶✉⋆˒⁰¹²³⁴-⁹\d]+|\( ?\)/gu
const MEMBERSHIP =
  /,? (?:(?:Student|Senior|Life|Graduate Student) )?(?:Member|Fellow), IEEE|,? (?:Ph\.?D|M\.?D|MSc|MPH)\b\.?/g
const NAME_PART = String.raw`(?:\p{Lu}['’]?\p{L}*\p{Ll}(?:-\p{L}+)*|(?:\p{Lu}\.-?)+|\p{Lu})`
const PARTICLE = '(?:van|von|der|den|de|del|della|di|da|dos|du|la|le|bin|al|ter) '
const NAME = new RegExp(String.raw`^(?:${NAME_PART} (?:${PARTICLE})*){1,4}(?=\S{2})${NAME_PART}$`, 'u')
const NOT_A_PERSON =
  /universi|institut|department|school|college|faculty|laborator|\b(?:labs?|cent(?:er|re)|research|group|team|inc|ltd|corp\w*|hospital|foundation|society|academy|office|united|new|san|anonymous|authors?|article|paper|report|review|draft|version|abstract|the)\b/i
/** What shows that a page is a paper's first, where the line under the title names its authors. */
const SIGN_OF_A_PAPER = /^abstract\b|\S@\S+\.\w|universi|institut|department of/i

/** Whether the first of the lines under a title is where authors would stand. */
export function opensWithByline(underTitle: readonly { text: string }[]): boolean {
  return /^by /i.test(underTitle[0]?.text ?? '') || underTitle.some(({ text }) => SIGN_OF_A_PAPER.test(text))
}

export function namesIn(byline: string): string[] {
  return byline
    .replace(MEMBERSHIP, '')
    .replace(NOTE_MARKS, ',')
    .replace(/^[, ]*by /i, '')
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
