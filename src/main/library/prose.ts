const SENTENCE_END = /[.!?。！？؟।]["'”’»)\]]*(?:\s*(?:\[\w+\]|[⁰¹²³⁴-⁹]+))*$/u
const CAPTION =
  /^(?:table|tab\.|tableau|tabelle|tabla|表|표|جدول)\s*[A-Z]?[\dIVX]+(?:[.-]\d+)*(?!\d|\p{Ll}|,| \p{Ll})/iu
/** Sections that point elsewhere and say nothing themselves. */
const SIGNPOSTS = /^(?:see also|further reading|external links|related \w+|(?:table of )?contents)$/i
/** Longer than this, words with no full stop are a sentence that a page or a column cut off. */
const LONGEST_FRAGMENT = 120
const SHORTEST_STATEMENT = 60
const BOILERPLATE = /[@©]|\(disambiguation\)/
const DATE =
  /\b(?:1\d|20)\d\d\b|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d|\d (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)/

/** A heading, a label or a list of links: it has the words of a subject, but says little of it. */
export function isFragment(text: string, heading: string | null): boolean {
  return SIGNPOSTS.test(heading ?? '') || (text.length <= LONGEST_FRAGMENT && !SENTENCE_END.test(text))
}

export function hasDate(text: string): boolean {
  return DATE.test(text)
}

export function isTableCaption(text: string): boolean {
  return CAPTION.test(text)
}

/** A full sentence of some substance, as opposed to a title, a list of authors or an address. */
export function isStatement(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0
  // A Chinese or Japanese character says about as much as three letters.
  const length = text.length + 2 * count(/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu)
  const isMostlyNames = count(/(?<!\p{L})\p{Lu}/gu) > count(/(?<!\p{L})[\p{Ll}\p{Lo}]/gu)
  return length >= SHORTEST_STATEMENT && SENTENCE_END.test(text) && !isMostlyNames && !BOILERPLATE.test(text)
}
