import { cellsOf } from '@shared/document/cells'
import { YEAR } from '@shared/format/figures'
import type { WeightedTerm } from '../library/corpus'
import type { StoredPassage } from '../store/library/passages'
import { sliceOf, type SourceRange } from '../text/evidence'
import { readDates } from '../text/figures/dates'
import { indexedStemsOf } from '../text/search-terms'
import { namesAmong, type Term } from '../text/terms'

const LONGEST_QUOTE_SENTENCES = 3
/** A second sentence must add this much of the question to earn its place in a quote. */
const COST_OF_A_SENTENCE = 0.08
/** A word in the heading, title or file name places a quote, but answers less than a word in the quote itself. */
const WORTH_OF_CONTEXT = 0.7
/** Beside a sentence with the same words, a fragment is not shown at all. */
const WORTH_OF_A_FRAGMENT = 0.7
/** What a quote gains for having the question's words side by side, and a row for a label of those words alone. */
const WORTH_OF_WORDING = 0.12
/** The words of a name may have one other between them: "University of Padua". */
const REACH_OF_A_NAME = 2

/** Any one of these makes a quote relevant: so many of the question's words, carrying so much of its weight. */
const ENOUGH = [
  { words: 2, share: 0.5 },
  { words: 3, share: 0.35 },
  { words: 4, share: 0.25 },
]

export interface Wanted {
  terms: WeightedTerm[]
  /** The question asks when, so a date beside its subject may answer it in other words. */
  isDate: boolean
}

export interface Candidate extends SourceRange {
  score: number
  stems: string[]
  /** How many words of the question's names it, its heading or its document's label has. */
  names: number
  /** How many of the question's words it has in all, and whether it lacks any. */
  words: number
  isPartial: boolean
  isRow: boolean
}

/** Every stretch of a passage that is relevant. `label` is what its document is called, and `naming` the terms that name it. */
export function candidatesIn(
  passage: StoredPassage,
  label: string,
  { terms, isDate }: Wanted,
  naming: Term[] = [],
): Candidate[] {
  const { snapshotId } = passage
  const isRow = passage.kind === 'table'
  const isWide = (passage.table?.header[0]?.length ?? 0) > 1
  const heading = indexedStemsOf(passage.context ?? '')
  const context = [...indexedStemsOf(label), ...heading]
  const sentences = passage.sentences.map((range) => {
    const text = sliceOf(passage, range)
    const cells = cellsOf(range)
    return {
      ...range,
      stems: indexedStemsOf(text),
      // A row of one cell, in a table of several columns, only heads the rows below it.
      isWeak: isRow ? isWide && cells.length === 1 : !isTableCaption(text) && isFragment(text, passage.context),
      label: isRow ? indexedStemsOf(sliceOf(passage, cells[0] ?? range)) : [],
    }
  })
  const whole = sentences.flatMap(({ stems }) => stems)
  // All of a document is about what it is called, whether or not a sentence repeats that.
  const given = terms.filter((term) => naming.some(({ stem }) => stem === term.stem))
  const inContext = terms.filter((term) => given.includes(term) || holds(context, term))
  // Prose may shorten a name that it has given in full. One row says nothing of the next.
  const introduced = isRow ? [] : terms.filter((term) => inContext.includes(term) || holds(whole, term))
  const total = weightOf(terms)
  const asked = terms.filter((term) => !/^\d+$/.test(term.word) && !(term.isName && given.includes(term)))

  const stretches = sentences.flatMap((first, index) =>
    sentences.slice(index, index + (isRow ? 1 : LONGEST_QUOTE_SENTENCES)).flatMap((last, extra): Candidate[] => {
      const stems = sentences.slice(index, index + extra + 1).flatMap((sentence) => sentence.stems)
      const own = terms.filter((term) => (introduced.includes(term) ? stems.includes(term.stem) : holds(stems, term)))
      const placed = inContext.filter((term) => !own.includes(term))
      const matched = [...own, ...placed]
      const range = { snapshotId, start: first.start, end: last.end }
      if (own.length === 0 || !isRelevant(matched, terms)) return []
      if (merelyNames(matched, terms) && !isRow && !(isDate && hasDate(sliceOf(passage, range)))) return []
      const discount = weightOf(placed.filter((term) => asked.includes(term))) * (1 - WORTH_OF_CONTEXT)
      const share = (weightOf(matched) - discount) / total - extra * COST_OF_A_SENTENCE
      const closeness = 1 + WORTH_OF_WORDING * (shareTogether(asked, stems) + shareAsked(first.label, asked))
      const score = share * closeness * (first.isWeak || last.isWeak ? WORTH_OF_A_FRAGMENT : 1)
      return [{ ...range, ...countsOf(matched, terms), score, stems, isRow }]
    }),
  )

  // A section headed "Decisions" tells what was decided, though it may never use the word.
  const isTitledSo = !isRow && inContext.length === terms.length && terms.some((term) => holds(heading, term))
  if (stretches.length > 0 || !isTitledSo) return stretches
  const { start, end } = passage
  return [{ snapshotId, start, end, ...countsOf(terms, terms), score: WORTH_OF_CONTEXT, stems: whole, isRow }]
}

/** The share of the terms that follow the one before them in `stems` too. */
function shareTogether(terms: Term[], stems: string[]): number {
  const text = ` ${stems.join(' ')} `
  const together = terms.slice(1).filter(({ stem }, index) => text.includes(` ${terms[index]?.stem} ${stem} `))
  return together.length / Math.max(1, terms.length - 1)
}

/** The current assets that are asked for are the "Total current assets". */
function shareAsked(label: string[], terms: Term[]): number {
  return (
    label.filter((stem) => stem === 'total' || terms.some((term) => term.stem === stem)).length /
    Math.max(1, label.length)
  )
}

function countsOf(matched: Term[], terms: Term[]): Pick<Candidate, 'names' | 'words' | 'isPartial'> {
  return { names: namesAmong(matched).length, words: matched.length, isPartial: matched.length < terms.length }
}

/** A word of a longer name counts only next to another of its words: George Stanley is no Stanley Cup. */
function holds(stems: string[], { stem, beside }: Term): boolean {
  if (beside.length === 0) return stems.includes(stem)
  const around = (index: number): string[] =>
    stems.slice(Math.max(0, index - REACH_OF_A_NAME), index + REACH_OF_A_NAME + 1)
  return stems.some((other, index) => other === stem && around(index).some((near) => beside.includes(near)))
}

/** A short question must be mostly there. No one passage covers a long one, so there several of its words will do. */
function isRelevant(matched: WeightedTerm[], terms: WeightedTerm[]): boolean {
  if (matched.length === terms.length) return true
  const share = weightOf(matched) / weightOf(terms)
  return ENOUGH.some((bar) => matched.length >= bar.words && share >= bar.share)
}

/** It names the subject, and has no word of what is asked about it. */
function merelyNames(matched: Term[], terms: Term[]): boolean {
  const isAsked = ({ isName, word }: Term): boolean => !isName && !/^\d/.test(word)
  return terms.some(isAsked) && !matched.some(isAsked)
}

function weightOf(terms: WeightedTerm[]): number {
  return terms.reduce((sum, { weight }) => sum + weight, 0)
}

const SENTENCE_END = /[.!?。！？؟।]["'”’»)\]]*(?:\s*(?:\[\w+\]|[⁰¹²³⁴-⁹]+))*$/u
const CAPTION =
  /^(?:table|tab\.|tableau|tabelle|tabla|表|표|جدول)\s*[A-Z]?[\dIVX]+(?:[.-]\d+)*(?!\d|\p{Ll}|,| \p{Ll})/iu
/** Sections that point elsewhere and say nothing themselves. */
const SIGNPOSTS = /^(?:see also|further reading|external links|related \w+|(?:table of )?contents)$/i
/** Longer than this, words with no full stop are a sentence that a page or a column cut off. */
const LONGEST_FRAGMENT = 120
const SHORTEST_STATEMENT = 60
const BOILERPLATE = /[@©]|\(disambiguation\)/

/** A heading, a label or a list of links: it has the words of a subject, but says little of it. */
function isFragment(text: string, heading: string | null): boolean {
  return SIGNPOSTS.test(heading ?? '') || (text.length <= LONGEST_FRAGMENT && !SENTENCE_END.test(text))
}

function hasDate(text: string): boolean {
  return text.search(YEAR) !== -1 || readDates(text).some(({ loose }) => !loose)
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
