import type { Corpus } from '../library/corpus'
import type { StoredPassage } from '../store/library/passages'
import { overlaps, sliceOf, type SourceRange } from '../text/evidence'
import { namesAmong, stemsOf, subjectOfSummary, type Term } from '../text/terms'
import { paraphrases, withoutCoincidences, type SearchHandle } from './judged-quotes'
import { candidatesIn, isStatement, isTableCaption, type Candidate, type Wanted } from './quote-candidates'

const CANDIDATE_PASSAGES = 40
/** Next to a much better quote, a weak one is noise. */
const SHARE_OF_BEST = 0.75
const MATCHES_JUDGED_A_QUOTE = 3
const ROWS_AFTER_A_CAPTION = 4
/** A line of units or of column names may stand between a caption and its table. */
const LINES_FROM_A_CAPTION = 3
const ASKS_WHEN = /^when\b|\b(?:what|which) (?:year|date|day)\b/i

interface Quotes {
  /** Best first. */
  ranges: SourceRange[]
  /** More matched about as well than the limit allowed. */
  isCut: boolean
}

/**
 * The sentences that answer a question, as far as its words and the reranker can tell. A search ranks whatever is
 * nearest to the question; this also decides that nothing is relevant.
 */
export async function bestQuotes(
  corpus: Corpus,
  typed: string,
  limit: number,
  searchHandle: SearchHandle,
): Promise<Quotes> {
  const question = restoreCapitals(corpus, typed)
  const terms = corpus.weigh(question)
  const subject = subjectOfSummary(question)
  if (subject === null)
    return answersTo(corpus, question, { terms, isDate: ASKS_WHEN.test(question) }, limit, searchHandle)

  const called = documentsCalled(corpus, subject)
  if (called.length > 0) return overviewOf(corpus, called, limit)
  const ofSubject = terms.filter((term) => subject.some(({ stem }) => stem === term.stem))
  const matches = matchesOf(corpus, { terms: ofSubject, isDate: false }, scopeOf(corpus, ofSubject))
  return matches.length > 0 ? firstOf(corpus, matches, limit) : overviewOf(corpus, documentsOn(corpus, subject), limit)
}

async function answersTo(
  corpus: Corpus,
  question: string,
  wanted: Wanted,
  limit: number,
  searchHandle: SearchHandle,
): Promise<Quotes> {
  const scope = scopeOf(corpus, wanted.terms)
  const matches = matchesOf(corpus, wanted, scope).slice(0, limit * MATCHES_JUDGED_A_QUOTE)
  const kept = await withoutCoincidences(corpus, question, matches, searchHandle)
  const reworded = kept.length < limit ? await paraphrases(corpus, question, scope, kept, searchHandle) : []
  return firstOf(corpus, [...kept, ...reworded], limit)
}

function overviewOf(corpus: Corpus, snapshotIds: string[], limit: number): Quotes {
  const shown = snapshotIds.slice(0, limit)
  const ranges = shown.flatMap((id) => overviewQuotes(corpus, id, Math.floor(limit / shown.length)))
  return { ranges, isCut: snapshotIds.length > limit }
}

function firstOf(corpus: Corpus, quotes: SourceRange[], limit: number): Quotes {
  const ranges = quotes
    .slice(0, limit)
    .flatMap(({ snapshotId, start, end }) => withItsRows(corpus, { snapshotId, start, end }))
  return { ranges, isCut: quotes.length > limit }
}

/** What happened at one place is no evidence about another, however alike the words. */
function scopeOf(corpus: Corpus, terms: Term[]): string[] {
  const names = namesAmong(terms)
  return names.length === 0 ? corpus.snapshotIds : [...corpus.snapshotsWith(names), ...corpus.filesCalled(names)]
}

function matchesOf(corpus: Corpus, wanted: Wanted, scope: string[]): Candidate[] {
  const ranked = rank(corpus, wanted, scope)
  const bar = (ranked[0]?.score ?? 0) * SHARE_OF_BEST
  const distinct: Candidate[] = []
  for (const candidate of ranked) {
    if (candidate.score >= bar && !distinct.some((other) => repeats(candidate, other))) distinct.push(candidate)
  }
  return varied(distinct)
}

function rank(corpus: Corpus, wanted: Wanted, scope: string[]): Candidate[] {
  const names = namesAmong(wanted.terms)
  // The index knows no file names, so it would rank these files' passages too low.
  const called = corpus.filesCalled(wanted.terms).filter((id) => scope.includes(id))
  const ranked = [scope, called]
    .flatMap((within) => (within.length === 0 ? [] : corpus.match(wanted.terms, CANDIDATE_PASSAGES, within)))
    .flatMap((passage) => candidatesIn(passage, corpus.labelOf(passage.snapshotId), wanted))
    .toSorted((a, b) => b.score - a.score || Number(a.isRow) - Number(b.isRow))
  const [best] = ranked
  if (!best || best.names === 0) return ranked
  // Once one document has every name, another that has only some is about something else.
  const fewestElsewhere = best.names === names.length ? names.length : 1
  return ranked.filter((other) => other.names >= (other.snapshotId === best.snapshotId ? 1 : fewestElsewhere))
}

function repeats(a: Candidate, b: Candidate): boolean {
  const [first, second] = [a.stems.join(' '), b.stems.join(' ')]
  return overlaps(a, b) || first.includes(second) || second.includes(first)
}

/** A row that differs from a better one only in its figures waits until the others have had their turn. */
function varied(candidates: Candidate[]): Candidate[] {
  const wordings = candidates.map(({ stems }) => stems.filter((stem) => !/^\d+$/.test(stem)).join(' '))
  const echoes = candidates.filter(({ isRow }, index) => isRow && wordings.indexOf(wordings[index] ?? '') < index)
  return [...candidates.filter((candidate) => !echoes.includes(candidate)), ...echoes]
}

/** A caption only announces the answer, which is in the table under it. */
function withItsRows(corpus: Corpus, range: SourceRange): SourceRange[] {
  const passage = corpus.passageAt(range)
  const quoted = passage.sentences
    .slice(-LINES_FROM_A_CAPTION)
    .filter(({ start, end }) => start >= range.start && end <= range.end)
  if (!quoted.some((sentence) => isTableCaption(sliceOf(passage, sentence)))) return [range]
  const table = corpus.passageAfter(passage)
  const last = table?.sentences.slice(0, ROWS_AFTER_A_CAPTION).at(-1)
  return table?.kind === 'table' && last ? [range, { ...range, start: table.start, end: last.end }] : [range]
}

const SAMPLED_PASSAGES = 12
/** A word within a sentence, where a capital means something. */
const INNER_WORD = /(?<=\p{Ll},? )\p{L}+/gu

/** A question typed in lower case gets a capital for each word that the sources only ever write with one. */
function restoreCapitals(corpus: Corpus, question: string): string {
  if (/(?<=.)\p{Lu}\p{L}/u.test(question)) return question
  const names = corpus.weigh(question).flatMap((term) => {
    const uses = corpus
      .match([term], SAMPLED_PASSAGES)
      .flatMap(({ kind, text }) => (kind === 'prose' ? (text.match(INNER_WORD) ?? []) : []))
      .filter((word) => word.toLowerCase() === term.word)
    return uses.length > 0 && !uses.includes(term.word) ? [term.word] : []
  })
  return question.replace(/\p{L}+/gu, (word) =>
    names.includes(word) ? word.charAt(0).toUpperCase() + word.slice(1) : word,
  )
}

const LONGEST_OPENING_SENTENCES = 3
/** Title pages and lists of contents end within so many passages. */
const FRONT_PASSAGES = 12

/** The documents whose title and file name have all of `subject` between them. */
function documentsCalled(corpus: Corpus, subject: Term[]): string[] {
  return corpus.snapshotIds.filter((id) => {
    const { title, name } = corpus.documentOf(id)
    const label = new Set(stemsOf(`${title} ${name}`))
    return subject.every(({ stem }) => label.has(stem))
  })
}

/** The documents that are called by part of `subject`, and have the rest of it in their text. */
function documentsOn(corpus: Corpus, subject: Term[]): string[] {
  const called = subject.map((term) => documentsCalled(corpus, [term]))
  const holding = subject.map((term, index) => [...(called[index] ?? []), ...corpus.snapshotsWith([term])])
  return [...new Set(called.flat())].filter((id) => holding.every((ids) => ids.includes(id)))
}

/** How a document begins and, where `limit` allows, how sections from there to its end begin. */
export function overviewQuotes(corpus: Corpus, snapshotId: string, limit: number): SourceRange[] {
  const passages = corpus.passagesOf(snapshotId)
  const front = passages.slice(0, FRONT_PASSAGES)
  const opening =
    front.find((passage) => statementsIn(passage) > 1) ??
    front.find((passage) => statementsIn(passage) > 0) ??
    front.find(({ kind }) => kind === 'table') ??
    front[0]
  if (!opening) return []
  const body = passages.filter((passage) => passage.start > opening.start && statementsIn(passage) > 0)
  const sections = body.filter(({ context }, index) => context !== (body[index - 1] ?? opening).context)
  return spread([opening, ...(sections.length > 0 ? sections : body)], limit).map(openingOf)
}

function statementsIn(passage: StoredPassage): number {
  return passage.kind === 'prose' ? passage.sentences.filter((range) => isStatement(sliceOf(passage, range))).length : 0
}

/** From its first full sentence to the last of the next few. */
function openingOf(passage: StoredPassage): SourceRange {
  const flags = passage.sentences.map((range) => passage.kind === 'prose' && isStatement(sliceOf(passage, range)))
  const from = Math.max(0, flags.indexOf(true))
  const length = flags.slice(from, from + LONGEST_OPENING_SENTENCES).lastIndexOf(true) + 1 || LONGEST_OPENING_SENTENCES
  const quoted = passage.sentences.slice(from, from + length)
  return {
    snapshotId: passage.snapshotId,
    start: quoted[0]?.start ?? passage.start,
    end: quoted.at(-1)?.end ?? passage.end,
  }
}

/** At most `limit` items, evenly spaced from the first to the last. */
function spread<Item>(items: Item[], limit: number): Item[] {
  const step = Math.max(1, (items.length - 1) / Math.max(1, limit - 1))
  const kept = new Set(Array.from({ length: limit }, (_, index) => Math.round(index * step)))
  return items.filter((_, index) => kept.has(index))
}
