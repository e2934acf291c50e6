import { stemsOf, wordsOf, type Term } from '../../text/terms'

/** Every row is a document that says something, so these words of a question tell no passage from another. */
const OF_ANY_DOCUMENT =
  /\b(?:the|this|each) (?:paper|study|document|article|report|file|work)(?:['’]s)?\b|\b(?:used|reported|mentioned|stated|given|described)(?=\W*$)/gi
const ASKS_FOR_A_FIGURE =
  /\bhow (?:many|much|long|large|big|old)\b|\b(?:number of|size|amount|percentage|rate|cost|price)\b/i
/** Digits that measure nothing: a list's number, a reference mark, a pointer to a table, or part of a name. */
const NOT_FIGURES =
  /^\(?\d+[.)]\s|\[[\d,;–\s-]+\]|[⁰¹²³⁴-⁹]+|\b(?:table|figure|fig\.|section|equation|eq\.|page) \d[\d.]*|\p{L}+-?\d[\p{L}\d]*/giu
/** The stemmer takes "authority" for "author", and "organization" for "organ". */
const CHANGES_SENSE = /(?:it(?:y|ies)|i[sz]ations?)$/
/** In words. */
const REACH_OF_A_FIGURE = 8
const SUBJECT = /^(?:the|our|its) (?:(?:main|primary|total|overall|final) )?(.{1,60}?) (?:is|are|was|were) /i

export function subjectOf(question: string): string {
  return question.replace(OF_ANY_DOCUMENT, ' ')
}

export function asksForFigure(question: string): boolean {
  return ASKS_FOR_A_FIGURE.test(question)
}

export function hasFigure(text: string): boolean {
  return /\d/.test(text.replace(NOT_FIGURES, ' '))
}

/** Whether a figure stands near one of the terms. */
export function hasFigureBy(text: string, terms: Term[]): boolean {
  const stems = stemsOf(text.replace(NOT_FIGURES, ' '))
  return placesOf(terms, stems).some((place) =>
    stems.slice(Math.max(0, place - REACH_OF_A_FIGURE), place + REACH_OF_A_FIGURE + 1).some((stem) => /^\d/.test(stem)),
  )
}

/** Whether two of the terms stand together, as the words of "response rate" do. */
export function hasPhrase(text: string, terms: Term[]): boolean {
  const places = placesOf(terms, stemsOf(text))
  return places.some((place, index) => (places[index + 1] ?? Infinity) - place <= 2)
}

/** Whether the terms are the text's label or its subject: "Funder: …", "Funder | …" or "The funder was …". */
export function opensWith(text: string, terms: Term[]): boolean {
  const label = /^([^:|]{1,60})[:|]\s*\S/.exec(text)?.[1]
  if (label !== undefined && isHeadedBy(label, terms)) return true
  const subject = stemsOf(SUBJECT.exec(text)?.[1] ?? '')
  return subject.length === terms.length && namesOnly(subject, terms)
}

export function isHeadedBy(heading: string, terms: Term[]): boolean {
  const asked = terms.some(({ word }) => CHANGES_SENSE.test(word))
  const words = wordsOf(heading).filter((word) => !/^\d+$/.test(word))
  return namesOnly(
    words.flatMap((word) => (CHANGES_SENSE.test(word) && !asked ? word : stemsOf(word))),
    terms,
  )
}

/** All the terms, with room for a word such as "main" or "of". */
function namesOnly(stems: string[], terms: Term[]): boolean {
  return terms.length > 0 && stems.length <= terms.length + 1 && terms.every(({ stem }) => stems.includes(stem))
}

function placesOf(terms: Term[], stems: string[]): number[] {
  return stems.flatMap((stem, index) => (terms.some((term) => term.stem === stem) ? index : []))
}
