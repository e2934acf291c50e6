import { stemmer } from 'stemmer'
import { capitalisesNouns, stopWordsFor, TITLES, UNSPACED_STOP_WORDS } from './stop-words'

/** Scripts that put no space between words or, in Korean, before a particle. They are matched by character pairs. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}ー]+/gu
const WORD = /[\p{L}\p{N}\p{M}]+/gu
/** Adjacent words with capitals, other than the one that starts a sentence. */
const NAME = /(?<=[\p{L}\p{N},][\s"“(]{1,3})\p{Lu}[\p{L}\p{N}]+(?: \p{Lu}[\p{L}\p{N}]+)*/gu

export interface Term {
  /** As the index is asked for it. */
  word: string
  /** As it is compared with a sentence's words. */
  stem: string
  /** Capitalised where a plain word would not be: a person, a place, a product. */
  isName: boolean
  /** In a name of several words, the stems of the others. */
  beside: string[]
}

/** What a question is about: its distinct words, in order, without the words of asking. */
export function termsOf(question: string): Term[] {
  const words = wordsOf(question.replace(UNSPACED_STOP_WORDS, ' '))
  const stopWords = stopWordsFor(words)
  const { names, acronyms } = namesIn(question, words)
  const terms = words
    // "WHO" and "US" are not "who" and "us".
    .filter((word) => acronyms.has(word) || !stopWords.has(word))
    .map((word) => {
      const own = names.filter((name) => name.includes(word))
      // A name that the question also uses alone needs no company.
      const others = own.some((name) => name.length === 1) ? [] : own.flat().filter((other) => other !== word)
      return { ...termOf(word), isName: own.length > 0, beside: others.map(stemOf) }
    })
  return [...new Map(terms.map((term) => [term.stem, term])).values()]
}

export function termOf(word: string): Term {
  return { word: foldWordForms(word), stem: stemOf(word), isName: false, beside: [] }
}

export function namesAmong(terms: Term[]): Term[] {
  return terms.filter(({ isName }) => isName)
}

export function stemsOf(text: string): string[] {
  return wordsOf(text).map(stemOf)
}

/** Capitals mean nothing in a question typed all in capitals, or in title case. */
function namesIn(question: string, words: string[]): { names: string[][]; acronyms: Set<string> } {
  const hasPlainWords = /(?:^|\s)\p{Ll}/u.test(question)
  const isShouted = !/\p{Ll}/u.test(question) && words.length > 2
  const matching = (pattern: RegExp): string[][] => (question.match(pattern) ?? []).map(wordsOf)
  return {
    names:
      !hasPlainWords || capitalisesNouns(words)
        ? []
        : matching(NAME).map((name) => name.filter((word) => !TITLES.has(word))),
    acronyms: new Set(isShouted ? [] : matching(/\b(?!(?:AND|OR|NOT|PDF)\b)[A-Z]{2,}\b/g).flat()),
  }
}

export function spaced(text: string): string {
  return text.normalize('NFKC').replace(UNSPACED, (run) => ` ${pairsOf(run).join(' ')} `)
}

export function wordsOf(text: string): string[] {
  return spaced(text).toLowerCase().match(WORD) ?? []
}

function stemOf(word: string): string {
  return stemmer(
    foldWordForms(word)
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

const ARABIC_WORD = /[\u0621-\u065F\u0670\u0671]+/g
const VOWELS_AND_STRETCHES = /[\u064B-\u065F\u0670\u0640]/g
/** The article, alone or after "and", "with", "like" or "for". */
const ARTICLE = /^[وف]?(?:[بك]?ال|لل)(?=..)/
/** "And", "with" and "for". A word that merely starts with one loses it too, in a question and a source alike. */
const PARTICLE = /^[وبل](?=..)/

/** Nouns that Porter's stemmer parts from their verbs: "decision" and "decide". */
const NOUN_IN_SION = /\b(deci|divi|colli|(?:con|in|ex)clu|explo|ero|corro|inva|expan|exten|suspen)sions?\b/gi

/** Gives one spelling to the forms of a word that the index's own stemmer would keep apart. */
export function foldWordForms(text: string): string {
  return text.replace(NOUN_IN_SION, '$1ded').replace(ARABIC_WORD, foldArabic)
}

function foldArabic(word: string): string {
  return (
    word
      .replace(VOWELS_AND_STRETCHES, '')
      .replace(/[آأإٱ]/g, 'ا')
      .replaceAll('ى', 'ي')
      .replaceAll('ة', 'ه')
      .replace(ARTICLE, '')
      // Many PDFs give the letters of the lam-alef ligature in reverse.
      .replaceAll('لا', 'ال')
      .replace(PARTICLE, '')
  )
}

const WORTH_OF_A_FIGURE = 0.3

/** The share of the claim's words that the texts have. */
export function coverageBy(texts: string[], claim: string): number {
  const held = new Set(texts.flatMap(stemsOf))
  const terms = termsOf(claim)
  return terms.filter(({ stem }) => held.has(stem)).length / Math.max(1, terms.length)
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

/** How alike two texts are, from 0 to 1. Unlike coverage, it falls when either has words that the other lacks. */
export function likeness(one: string, other: string): number {
  return likenessOf(new Set(stemsOf(one)), new Set(stemsOf(other)))
}

/** Words count for more than figures, which are what most often changes. */
export function likenessOf(one: Set<string>, other: Set<string>): number {
  const weightOf = (stems: Iterable<string>): number =>
    [...stems].reduce((sum, stem) => sum + (/^\p{Nd}/u.test(stem) ? WORTH_OF_A_FIGURE : 1), 0)
  return (2 * weightOf(one.intersection(other))) / (weightOf(one) + weightOf(other) || 1)
}
