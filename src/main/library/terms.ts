import { stemmer } from 'stemmer'
import { OVERVIEW_WORDS, stopWordsFor, UNSPACED_STOP_WORDS } from './stop-words'

/** Scripts that put no space between words or, in Korean, before a particle. They are matched by character pairs. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}ー]+/gu
const WORD = /[\p{L}\p{N}\p{M}]+/gu

export interface Term {
  /** As the index is asked for it. */
  word: string
  /** As it is compared with a sentence's words. */
  stem: string
  /** Capitalised where a plain word would not be: a person, a place, a product. */
  isName: boolean
}

/** The text as FTS5 should tokenise it. */
export function indexableText(text: string): string {
  return text.normalize('NFKC').replace(UNSPACED, (run) => ` ${pairsOf(run).join(' ')} `)
}

/** What a question is about: its distinct words, in order, without the words of asking. */
export function termsOf(question: string): Term[] {
  const words = wordsOf(question.replace(UNSPACED_STOP_WORDS, ' '))
  const stopWords = stopWordsFor(words)
  const { names, acronyms } = namesIn(question)
  const terms = words
    // "WHO" and "US" are not "who" and "us".
    .filter((word) => acronyms.has(word) || !stopWords.has(word))
    .map((word) => ({ word, stem: stemOf(word), isName: names.has(word) }))
  return [...new Map(terms.map((term) => [term.stem, term])).values()]
}

export function stemsOf(text: string): string[] {
  return wordsOf(text).map(stemOf)
}

/** The items that share most words with `text`, best first. None that shares no word. */
export function closestTo<Item>(text: string, items: Item[], limit: number, textOf: (item: Item) => string): Item[] {
  const wanted = new Set(termsOf(text).map(({ stem }) => stem))
  return items
    .map((item) => ({ item, shared: wanted.intersection(new Set(stemsOf(textOf(item)))).size }))
    .filter(({ shared }) => shared > 0)
    .toSorted((a, b) => b.shared - a.shared)
    .slice(0, limit)
    .map(({ item }) => item)
}

/** "Summarise these files" and "What are these documents about?" name no subject, and mean every document. */
export function asksForOverview(question: string): boolean {
  const terms = termsOf(question)
  if (terms.length > 0) return terms.every(({ word }) => OVERVIEW_WORDS.has(word))
  return /\b(documents?|docs?|files?|folder|pdfs?|sources)\b/i.test(question)
}

/** "What sample size does each paper use?" wants every document visited, not the best matches. */
export function asksAboutEveryDocument(question: string): boolean {
  const every =
    /\b(?:all|each|every)(?: one)?(?: of)?(?: (?:the|these|those|my|our))?(?: \d+)? (?:document|doc|file|paper|report|pdf|article)s?\b|\b(?:all|each) of (?:these|them)\b(?! \p{L})/iu
  return every.test(question) || asksForOverview(question)
}

/** Too little to search for: no subject at all, or one bare word. */
export function isVague(question: string): boolean {
  return !asksForOverview(question) && (termsOf(question).length === 0 || wordsOf(question).length === 1)
}

/** Capitals mean nothing in a question typed all in capitals, or in title case. */
function namesIn(question: string): { names: Set<string>; acronyms: Set<string> } {
  const hasPlainWords = /(?:^|\s)\p{Ll}/u.test(question)
  const matching = (pattern: RegExp): Set<string> =>
    new Set(hasPlainWords ? (question.match(pattern) ?? []).flatMap(wordsOf) : [])
  return {
    names: matching(/(?<=[\p{L}\p{N},][\s"“(]{1,3})\p{Lu}[\p{L}\p{N}]+/gu),
    acronyms: matching(/\b(?!(?:AND|OR|NOT|PDF)\b)[A-Z]{2,}\b/g),
  }
}

function wordsOf(text: string): string[] {
  return indexableText(text).toLowerCase().match(WORD) ?? []
}

function stemOf(word: string): string {
  return stemmer(
    word
      .normalize('NFD')
      .replace(/[\u0300-\u036f]/g, '')
      .normalize('NFC'),
  )
}

function pairsOf(run: string): string[] {
  const characters = Array.from(run)
  return characters.length === 1
    ? characters
    : characters.slice(1).map((second, index) => `${characters[index]}${second}`)
}
