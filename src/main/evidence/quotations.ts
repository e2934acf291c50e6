import { bare } from '../text/folding'

/** Every pair of marks is matched, however short, or one's closing mark would pair with the next one's opening. */
const QUOTED = /[“"«„]([^“”"«»„]+)[”"»“]/g
/** Shorter runs in quotation marks are terms and scare quotes more often than quotations. */
const FEWEST_WORDS = 4
const SMALL_WORD = /^(?:an?|the|and|or|of|in|on|at|to|for|from|with|by|vs?)$/
/** A saying that describes a noun, as in 'a "wait and see for now" approach', is put in nobody's mouth. */
const SAYING =
  /\ban? (?:\p{Ll}+ )?[“"][^“”"]+[”"] (?:approach|attitude|strategy|mentality|policy|problem|situation)\b/gu
const OMISSION = /…|\.{3}|\[[^\]]*\]/

/** The sentence's quotations, or their parts between omissions, that none of the texts has. */
export function unmatchedQuotations(sentence: string, texts: string[]): string[] {
  const parts = [...sentence.replace(SAYING, '').matchAll(QUOTED)]
    .map(([, words = '']) => words)
    .filter((words) => words.trim().split(/\s+/).length >= FEWEST_WORDS && !isTitle(words))
    .flatMap((words) => words.split(OMISSION))
  return parts.filter((words) => !texts.some((text) => spelt(text).includes(spelt(words))))
}

/** A publisher changes a speaker's "honour" to "honor", and "realise" to "realize". */
function spelt(text: string): string {
  return bare(text.replace(/(?<=\p{L}{3})our/giu, 'or').replace(/(?<=\p{L}{2}[iy])z/giu, 's'))
}

/** The name of a work, which a source may give in a longer or a shorter form. Only its small words lack capitals. */
function isTitle(words: string): boolean {
  return /\p{Lu}/u.test(words) && (words.match(/(?<!\S)\p{Ll}+/gu) ?? []).every((word) => SMALL_WORD.test(word))
}
