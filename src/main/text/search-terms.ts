// What the index holds of a text, and is asked for. Splitting into words loses what a part number, a date or a symbol
// means, so each of those gets a token of its own, the same in a source and in a query.
import { MONTHS } from '@shared/format/figures'
import { readDates } from './figures/dates'
import { stopWordsFor } from './stop-words'
import { foldWordForms, spaced, stemsOf, termOf, termsOf, wordsOf, type Term } from './terms'

/** C++, C# and R&D. */
const WITH_SYMBOL = /(?<![\p{L}\p{N}])(?:[a-z](?:\+\+?|#)|[a-z]{1,3}&[a-z]{1,2})(?![\p{L}\p{N}])/giu
const SYMBOLS: Record<string, string> = { '+': 'plus', '#': 'sharp', '&': 'and' }
/** Letters with digits, as in RX-450-B, RX450B and FY2018. */
const IDENTIFIER = /(?<![\p{L}\p{N}])[a-z\d]{1,12}(?:[-‐‑_/][a-z\d]{1,12}){0,5}(?![\p{L}\p{N}])/giu
/** Most passages have none, and this is far quicker than trying every word. */
const DIGIT_BESIDE_LETTER = /\d(?:[-‐‑_/]?[a-z]|(?<=[a-z][-‐‑_/]?\d))/i
/** A shorter one, such as 3M or p53, has no parts worth finding. */
const SHORTEST_SPLIT = 5
const ACRONYM = /\b[A-Z]{2,4}\b|\b(?:[A-Z]\.){2,4}/g
/** Characters that can be a word by themselves. */
const WORD_CHARACTER = /[\p{sc=Han}\p{sc=Hangul}]/gu
const FISCAL_YEAR = /\b(?:FY ?['’]?|fiscal (?:year )?(?=\d{4}))((?:19|20)?\d\d)(?!\d)/gi
const QUARTER_AND_YEAR = /\b(Q[1-4])((?:19|20)\d\d)\b|\b((?:19|20)\d\d)(Q[1-4])\b/gi

/** The text as FTS5 should tokenise it: its words, and then the other spellings of what it holds. */
export function indexableText(source: string): string {
  const text = spellSymbols(source.normalize('NFKC'))
  const others = [
    ...datesIn(text).map(({ spelt, start, end }) => spelt.filter((word) => !text.slice(start, end).includes(word))),
    ...identifiersIn(text).map((name) =>
      [joined(name), ...partsOf(name)].filter((word) => !wordsOf(name).includes(word)),
    ),
    (text.match(ACRONYM) ?? []).filter(isStopWord).map(asAcronym),
    text.match(WORD_CHARACTER) ?? [],
  ]
  return foldWordForms([spaced(text), ...new Set(others.map((words) => words.join(' ')))].join(' '))
}

/** The stems that a text can be found by. */
export function indexedStemsOf(text: string): string[] {
  return stemsOf(indexableText(text))
}

/** A query with its symbols, dates and fiscal years spelt as the index spells them. */
export function respell(query: string): string {
  const text = spellSymbols(query.normalize('NFKC'))
    .replace(FISCAL_YEAR, (_, year: string) => `${year.padStart(4, year > '69' ? '19' : '20')} `)
    .replace(QUARTER_AND_YEAR, '$1$4 $2$3')
  return datesIn(text)
    .toSorted((a, b) => b.start - a.start)
    .filter(({ end }, index, all) => end <= (all[index - 1]?.start ?? Infinity))
    .reduce((all, { start, end, spelt }) => `${all.slice(0, start)} ${spelt.join(' ')} ${all.slice(end)}`, text)
}

/** What to ask the index for. A query of nothing but stop words, such as "The Who", keeps them. */
export function searchTermsOf(query: string): Term[] {
  const text = respell(query)
  const acronyms = new Set((text.match(ACRONYM) ?? []).filter(isStopWord).map(joined))
  const terms = termsOf(text.replace(ACRONYM, (letters) => letters.replaceAll('.', ''))).map((term) =>
    acronyms.has(term.word) ? { ...term, ...termOf(asAcronym(term.word)), isName: term.isName } : term,
  )
  const all = terms.length > 0 ? [...terms, ...identifiersIn(text).map(joined).map(termOf)] : wordsOf(text).map(termOf)
  return [...Map.groupBy(all, ({ stem }) => stem).values()].flatMap((same) => same.slice(0, 1))
}

/** Each two of `terms` that follow each other in a clause of the query, with at most a stop word between them. */
export function neighboursIn(query: string, terms: Term[]): string[] {
  const words = respell(query)
    .split(/[?!;:()]|[.,]\s/)
    .flatMap((clause) => [...stemsOf(clause), '', ''])
    .map((stem) => terms.find((term) => term.stem === stem)?.word)
  const pairs = words.flatMap((word, index) => {
    const next = words[index + 1] ?? words[index + 2]
    return word && next && word !== next ? `${word} ${next}` : []
  })
  return [...new Set(pairs)]
}

function spellSymbols(text: string): string {
  if (!/[+#&]/.test(text)) return text
  return text.replace(WITH_SYMBOL, (name) => name.replace(/[+#&]/g, (symbol) => SYMBOLS[symbol] ?? ''))
}

/** 2024-03-05 is "5march March 2024 20240305". One that can be read two ways, such as 5/3/2024, is spelt both ways. */
function datesIn(text: string): { start: number; end: number; spelt: string[] }[] {
  return (/\d/.test(text) ? readDates(text) : []).flatMap(({ start, end, readings, loose }) => {
    const spelt = readings.flatMap(({ year, month, day }) => {
      const name = MONTHS[month - 1] ?? ''
      return [day && day + name.toLowerCase(), name, year, year && day && year * 10_000 + month * 100 + day]
    })
    return loose ? [] : { start, end, spelt: [...new Set(spelt.filter(Boolean).map(String))] }
  })
}

function identifiersIn(text: string): string[] {
  if (!DIGIT_BESIDE_LETTER.test(text)) return []
  return (text.match(IDENTIFIER) ?? []).filter((name) => /\d/.test(name) && /[a-z]/i.test(name))
}

function joined(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '')
}

function partsOf(name: string): string[] {
  return name.length < SHORTEST_SPLIT ? [] : (name.toLowerCase().match(/[a-z]+|\d+/g) ?? [])
}

function isStopWord(acronym: string): boolean {
  return stopWordsFor([]).has(joined(acronym))
}

/** Tells WHO from "who", and U.S. from "us". */
function asAcronym(letters: string): string {
  return `${joined(letters)}caps`
}
