import { setImmediate } from 'node:timers/promises'
import type { QuotedTable } from '@shared/report/schema'
import { readableLabel } from '@shared/report/tables'
import type { Column } from '@shared/table/columns'
import { emptyCell, type StoredCell } from '@shared/table/schema'
import type { RunContext } from '../../agent/context'
import { searchHandleOf, withoutCoincidences, type SearchHandle } from '../../extractive/judged-quotes'
import { candidatesIn, isStatement } from '../../extractive/quote-candidates'
import type { Corpus, WeightedTerm } from '../../library/corpus'
import type { StoredPassage } from '../../store/library/passages'
import { quotedTableOf, sliceOf, type SourceRange } from '../../text/evidence'
import { indexableText, indexedStemsOf } from '../../text/search-terms'
import { stemsOf, wordsOf, type Term } from '../../text/terms'
import { statingSentences } from './cues'
import type { Visit } from './state'
import { quoteAt } from './values'

const CANDIDATES = 6

interface Sought extends Column {
  terms: WeightedTerm[]
}

/** Fills cells without a model: each holds the sentence that best answers its question, or nothing. */
export function passageFinder(corpus: Corpus, run: RunContext): (visit: Visit) => Promise<StoredCell[]> {
  const searchHandle = searchHandleOf(run)
  const weighed = new Map<string, WeightedTerm[]>()

  return async ({ snapshotId, columns }) => {
    // Without the local models nothing here waits, and a long table would hold up the window.
    await setImmediate()
    const passages = corpus.passagesOf(snapshotId)
    const cells: StoredCell[] = []
    for (const column of columns) {
      const terms = weighed.get(column.question) ?? corpus.weigh(subjectOf(column.question))
      weighed.set(column.question, terms)
      const range = await bestPassage({ ...column, terms }, snapshotId, passages, corpus, searchHandle)
      cells.push(range ? cellAt(range, corpus) : emptyCell('no-passage'))
    }
    return cells
  }
}

/** The surest way first. A sentence that merely has the question's one word is mostly no answer. */
async function bestPassage(
  sought: Sought,
  snapshotId: string,
  passages: StoredPassage[],
  corpus: Corpus,
  searchHandle: SearchHandle,
): Promise<SourceRange | undefined> {
  const { question, type, terms } = sought
  const needsFigure = type === 'number' || asksForFigure(question)
  const matches = passages
    .flatMap((passage) =>
      candidatesIn(passage, '', { terms, isDate: false }).map((match) => ({ ...match, text: sliceOf(passage, match) })),
    )
    .filter(({ text, isRow }) => !needsFigure || (isRow ? hasFigure(text) : hasFigureBy(text, terms)))
    .toSorted((a, b) => b.score - a.score || a.text.length - b.text.length)

  const labelled = matches.find(({ text, isPartial }) => !isPartial && opensWith(text, terms))
  const [stated] = statingSentences(question, passages)
  const sure = labelled ?? stated ?? (needsFigure ? undefined : underHeading(passages, terms))
  if (sure) return { snapshotId, start: sure.start, end: sure.end }

  // To "Was it randomised?", a sentence with that word is an answer.
  const telling = matches.filter(
    ({ words, isPartial, text }) =>
      needsFigure || (type === 'yes-no' && !isPartial) || words > 2 || (words === 2 && hasPhrase(text, terms)),
  )
  const [match] = await withoutCoincidences(corpus, question, telling.slice(0, CANDIDATES), searchHandle)
  return match
}

/** The first statement of a section that is named after the question, such as "Limitations". */
function underHeading(passages: StoredPassage[], terms: WeightedTerm[]): { start: number; end: number } | undefined {
  return passages
    .filter(({ kind, context }) => kind === 'prose' && isHeadedBy(context ?? '', terms))
    .flatMap((passage) => passage.sentences.filter((range) => isStatement(sliceOf(passage, range))))[0]
}

function cellAt(range: SourceRange, corpus: Corpus): StoredCell {
  const quote = quoteAt(range, corpus)
  const table = quotedTableOf(corpus.passageAt(range), range)
  const value = table ? describeRows(table) : quote.quote
  return { ...emptyCell('passage'), value, verdict: 'quoted', judge: 'code', quotes: [quote] }
}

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

function subjectOf(question: string): string {
  return question.replace(OF_ANY_DOCUMENT, ' ')
}

function asksForFigure(question: string): boolean {
  return ASKS_FOR_A_FIGURE.test(question)
}

function hasFigure(text: string): boolean {
  return /\d/.test(text.replace(NOT_FIGURES, ' '))
}

/** Whether a figure stands near one of the terms. */
function hasFigureBy(text: string, terms: Term[]): boolean {
  const stems = indexedStemsOf(text.replace(NOT_FIGURES, ' '))
  return placesOf(terms, stems).some((place) =>
    stems.slice(Math.max(0, place - REACH_OF_A_FIGURE), place + REACH_OF_A_FIGURE + 1).some((stem) => /^\d/.test(stem)),
  )
}

/** Whether two of the terms stand together, as the words of "response rate" do. */
function hasPhrase(text: string, terms: Term[]): boolean {
  const places = placesOf(terms, indexedStemsOf(text))
  return places.some((place, index) => (places[index + 1] ?? Infinity) - place <= 2)
}

/** Whether the terms are the text's label or its subject: "Funder: …", "Funder | …" or "The funder was …". */
function opensWith(text: string, terms: Term[]): boolean {
  const label = /^([^:|]{1,60})[:|]\s*\S/.exec(text)?.[1]
  if (label !== undefined && isHeadedBy(label, terms)) return true
  const subject = indexedStemsOf(SUBJECT.exec(text)?.[1] ?? '')
  return subject.length === terms.length && namesOnly(subject, terms)
}

function isHeadedBy(heading: string, terms: Term[]): boolean {
  const asked = terms.some(({ word }) => CHANGES_SENSE.test(word))
  const words = wordsOf(indexableText(heading)).filter((word) => !/^\d+$/.test(word))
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

/** "Sales | 2023: 5,120 | 2022: 4,800 (in millions)". A row's own label needs no heading. */
function describeRows({ columns, rows, unit }: QuotedTable): string {
  const labelled = (cell: string, index: number): string | [] =>
    cell === ''
      ? []
      : !columns[index] || (index === 0 && /\p{L}/u.test(cell))
        ? cell
        : `${readableLabel(columns[index])}: ${cell}`
  return rows.map((row) => row.flatMap(labelled).join(' | ')).join('\n') + (unit ? ` (${unit})` : '')
}
