import { overlaps, type SourceRange, sliceOf } from '../evidence/evidence'
import type { Corpus } from './corpus'
import { documentsCalled, documentsOn, overviewQuotes } from './overview-quotes'
import { isTableCaption } from './prose'
import { type Candidate, candidatesIn, type Wanted } from './quote-candidates'
import { restoreCapitals } from './restore-capitals'
import { namesAmong, subjectOfSummary } from './terms'

const CANDIDATE_PASSAGES = 40
/** Next to a much better quote, a weak one is noise. */
const SHARE_OF_BEST = 0.75
const ROWS_AFTER_A_CAPTION = 4
/** A line of units or of column names may stand between a caption and its table. */
const LINES_FROM_A_CAPTION = 3
const ASKS_WHEN = /^when\b|\b(?:what|which) (?:year|date|day)\b/i

export interface Quotes {
  /** Best first. */
  ranges: SourceRange[]
  /** More matched about as well than the limit allowed. */
  isCut: boolean
}

/**
 * The sentences that answer a question as far as words alone can tell. A search ranks whatever shares a word with the
 * question; this also decides that nothing is relevant.
 */
export function bestQuotes(corpus: Corpus, typed: string, limit: number): Quotes {
  const question = restoreCapitals(corpus, typed)
  const terms = corpus.weigh(question)
  const subject = subjectOfSummary(question)
  if (subject === null) return matchesOf(corpus, { terms, isDate: ASKS_WHEN.test(question) }, limit)

  const called = documentsCalled(corpus, subject)
  if (called.length > 0) return overviewOf(corpus, called, limit)
  const ofSubject = terms.filter((term) => subject.some(({ stem }) => stem === term.stem))
  const matches = matchesOf(corpus, { terms: ofSubject, isDate: false }, limit)
  return matches.ranges.length > 0 ? matches : overviewOf(corpus, documentsOn(corpus, subject), limit)
}

function overviewOf(corpus: Corpus, snapshotIds: string[], limit: number): Quotes {
  const shown = snapshotIds.slice(0, limit)
  const ranges = shown.flatMap((id) => overviewQuotes(corpus, id, Math.floor(limit / shown.length)))
  return { ranges, isCut: snapshotIds.length > limit }
}

function matchesOf(corpus: Corpus, wanted: Wanted, limit: number): Quotes {
  const ranked = rank(corpus, wanted)
  const bar = (ranked[0]?.score ?? 0) * SHARE_OF_BEST
  const distinct: Candidate[] = []
  for (const candidate of ranked) {
    if (candidate.score >= bar && !distinct.some((other) => repeats(candidate, other))) distinct.push(candidate)
  }
  const ranges = varied(distinct)
    .slice(0, limit)
    .flatMap(({ snapshotId, start, end }) => withItsRows(corpus, { snapshotId, start, end }))
  return { ranges, isCut: distinct.length > limit }
}

function rank(corpus: Corpus, wanted: Wanted): Candidate[] {
  // What happened at one place is no evidence about another, however alike the words.
  const names = namesAmong(wanted.terms)
  const scope = names.length === 0 ? corpus.snapshotIds : [...corpus.snapshotsWith(names), ...corpus.filesCalled(names)]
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
