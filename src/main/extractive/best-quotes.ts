import { upperFirst } from '@shared/format/words'
import type { RunContext } from '../agent/context'
import type { Corpus } from '../library/corpus'
import type { DocumentsMeant } from '../library/search/documents-meant'
import { sharesOfBest } from '../library/search/ranking'
import type { Search } from '../library/search/types'
import type { StoredPassage } from '../store/library/passages'
import { overlaps, sliceOf, type SourceRange } from '../text/evidence'
import { respell, searchTermsOf } from '../text/search-terms'
import { asksForOverview, subjectOfSummary } from '../text/questions'
import { namesAmong, stemsOf, termsOf, type Term } from '../text/terms'
import { paraphrases, searchHandleOf, withoutCoincidences, type SearchHandle } from './judged-quotes'
import { candidatesIn, isStatement, isTableCaption, type Candidate, type Wanted } from './quote-candidates'

const CANDIDATE_PASSAGES = 40
/** Next to a much better quote, a weak one is noise. */
const SHARE_OF_BEST = 0.75
/** The most that a quote loses for being in a less likely document, and in a passage that search ranks lower. */
const SAY_OF_DOCUMENT = 0.3
const SAY_OF_PASSAGE = 0.12
const MATCHES_JUDGED_A_QUOTE = 3
const ROWS_AFTER_A_CAPTION = 4
/** A line of units or of column names may stand between a caption and its table. */
const LINES_FROM_A_CAPTION = 3
const ASKS_WHEN = /^when\b|\b(?:what|which) (?:year|date|day)\b/i

interface Query extends Wanted {
  question: string
  meant: DocumentsMeant
  scope: string[]
}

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
  const { question: asked, within } = corpus.narrow(typed)
  const question = restoreCapitals(corpus, asked)
  if (asked !== typed.normalize() && asksForOverview(`${question} files`)) return overviewOf(corpus, within, limit)
  const meant = searchHandle.search.documentsMeant(question, within)
  const subject = subjectOfSummary(question)
  const ofAsking = termsOf(question).filter((term) => subject?.every(({ stem }) => stem !== term.stem))
  const terms = corpus.weigh(question).filter((term) => !ofAsking.some(({ stem }) => stem === term.stem))
  const names = namesAmong(terms)
  // What happened at one place is no evidence about another, however alike the words.
  const calledSo = [...meant.named].flatMap(([id, naming]) => (namesAmong(naming).length > 0 ? id : []))
  const about = new Set(names.length === 0 ? within : [...corpus.snapshotsWith(names), ...calledSo])
  const scope = within.filter((id) => about.has(id))
  const query = { question, meant, scope, terms, isDate: subject === null && ASKS_WHEN.test(question) }
  if (subject === null) return answersTo(corpus, query, limit, searchHandle)

  const called = documentsCalled(corpus, subject)
  if (called.length > 0) return overviewOf(corpus, called, limit)
  const matches = matchesOf(corpus, query)
  return matches.length > 0 ? firstOf(corpus, matches, limit) : overviewOf(corpus, documentsOn(corpus, subject), limit)
}

/** `bestQuotes`, followed by what the run's project has cited for the same question. */
export async function quotesFor(run: RunContext, corpus: Corpus, question: string, limit: number): Promise<Quotes> {
  const { ranges, isCut } = await bestQuotes(corpus, question, limit, searchHandleOf(run))
  const recalled = (await run.recall(question, corpus)).filter((one) => !ranges.some((other) => overlaps(one, other)))
  return { ranges: [...ranges, ...recalled], isCut }
}

async function answersTo(corpus: Corpus, query: Query, limit: number, searchHandle: SearchHandle): Promise<Quotes> {
  const { question, scope } = query
  const matches = matchesOf(corpus, query).slice(0, limit * MATCHES_JUDGED_A_QUOTE)
  const kept = await withoutCoincidences(corpus, question, matches, searchHandle)
  const reworded = kept.length < limit ? await paraphrases(corpus, question, scope, kept, searchHandle) : []
  return firstOf(corpus, [...kept, ...reworded], limit)
}

/**
 * A follow-up with what it leaves out taken from the question before it: the documents' names and the years or, as in
 * "And Boeing?", the subject.
 */
export function completeFollowUp(corpus: Corpus, search: Search, previous: string, followUp: string): string {
  const partsOf = (asked: string): Record<'names' | 'years' | 'subject', string> => {
    const question = restoreCapitals(corpus, corpus.narrow(asked).question)
    const { named, years } = search.documentsMeant(question, corpus.snapshotIds)
    const terms = searchTermsOf(question)
    const naming = new Set([...named.values()].flat().map(({ stem }) => stem))
    const typed = respell(question).match(/[\p{L}\p{N}]+/gu) ?? []
    const names = typed.filter((word) => /\p{Lu}/u.test(word) && stemsOf(word).some((stem) => naming.has(stem)))
    const subject = terms.filter(
      ({ word }) => !/^\d+$/.test(word) && !names.some((name) => name.toLowerCase() === word),
    )
    return { names: names.join(' '), years: years.join(' '), subject: subject.map(({ word }) => word).join(' ') }
  }
  const [before, own] = [partsOf(previous), partsOf(followUp)]
  const isNewTopic = own.subject && (own.names || !before.names)
  if (isNewTopic || asksForOverview(followUp) || !(own.names || own.years || own.subject)) return followUp
  const missing = (['subject', 'names', 'years'] as const).flatMap((part) => (own[part] ? [] : before[part] || []))
  return [followUp.replace(/\W+$/, ''), ...missing].join(' of ')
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

function matchesOf(corpus: Corpus, query: Query): Candidate[] {
  const ranked = rank(corpus, query)
  const bar = (ranked[0]?.score ?? 0) * SHARE_OF_BEST
  const distinct: Candidate[] = []
  for (const candidate of ranked) {
    if (candidate.score >= bar && !distinct.some((other) => repeats(candidate, other))) distinct.push(candidate)
  }
  return varied(distinct)
}

function rank(corpus: Corpus, query: Query): Candidate[] {
  const { question, meant, scope, terms } = query
  const [names, shareOf] = [namesAmong(terms), sharesOfBest(meant)]
  const passages = corpus.matchQuestion(question, meant, CANDIDATE_PASSAGES, scope)
  const ranked = passages
    .flatMap((passage) => {
      const { snapshotId: id, score } = passage
      const standing =
        (1 - SAY_OF_DOCUMENT * (1 - shareOf(id))) * (1 - SAY_OF_PASSAGE * (1 - score / (passages[0]?.score ?? 1)))
      const candidates = candidatesIn(passage, corpus.labelOf(id), query, meant.named.get(id))
      return candidates.map((candidate) => ({ ...candidate, score: candidate.score * standing }))
    })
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
  return question.replace(/\p{L}+/gu, (word) => (names.includes(word) ? upperFirst(word) : word))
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
