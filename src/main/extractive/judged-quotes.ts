import type { RunContext } from '../agent/context'
import type { Corpus } from '../library/corpus'
import { underHeadings } from '../library/search/ranking'
import type { Search } from '../library/search/types'
import { overlaps, sliceOf, type SourceRange } from '../text/evidence'
import { mayShareLanguage } from '../text/stop-words'
import type { Candidate } from './quote-candidates'

/** The reranker calls this unlikely a quote irrelevant. Partial answers to broad questions score a few times more. */
const LEAST_RELEVANCE = 0.01
const SHARE_OF_A_PEER = 0.2
/** So many of the question's words are no coincidence, though the quote may answer only a part of it. */
const WORDS_BEYOND_DOUBT = 4
/** With few words to go by, the reranker must be sure: it gives 0.87 to a ferry's battery when asked of a phone's. */
const RELEVANCE_OF_A_PARAPHRASE = 0.95
/** The multilingual reranker rates a true answer in another language far lower, and words cannot help it there. */
const RELEVANCE_ACROSS_LANGUAGES = 0.2
const SHARE_OF_BEST_ACROSS_LANGUAGES = 0.5
const PASSAGES_READ = 8
const LONGEST_PARAPHRASE_SENTENCES = 2

/** What it takes to ask the local models. Without them, or in a language that they do not know, they change nothing. */
export interface SearchHandle {
  search: Search
  signal: AbortSignal
}

/** Drops the quotes that share a few of the question's words and nothing of its sense. */
export async function withoutCoincidences(
  corpus: Corpus,
  question: string,
  quotes: Candidate[],
  searchHandle: SearchHandle,
): Promise<Candidate[]> {
  const doubtful = quotes.filter(({ words, isPartial }) => isPartial && words < WORDS_BEYOND_DOUBT)
  const upheld = await onTheSubject(corpus, question, doubtful, searchHandle)
  return quotes.filter((quote) => !doubtful.includes(quote) || upheld.includes(quote))
}

/** Drops the prose that the reranker finds irrelevant, or far less relevant than its `peers`, whatever words it has. */
export async function onTheSubject(
  corpus: Corpus,
  question: string,
  quotes: SourceRange[],
  { search, signal }: SearchHandle,
  peers: SourceRange[] = [],
): Promise<SourceRange[]> {
  // The reranker was trained on prose, and makes little of a row.
  const prose = quotes.filter((quote) => corpus.passageAt(quote).kind !== 'table')
  const relevance = await search.judge(
    question,
    [...prose, ...(prose.length > 0 ? peers : [])].map((quote) => inContext(corpus, quote)),
    signal,
  )
  const bar = Math.max(LEAST_RELEVANCE, ...relevance.slice(prose.length).map((peer) => (peer ?? 0) * SHARE_OF_A_PEER))
  return quotes.filter((quote) => (relevance[prose.indexOf(quote)] ?? 1) >= bar)
}

/** Sentences that answer the question in other words or another language, from passages that have no quote yet. */
export async function paraphrases(
  corpus: Corpus,
  question: string,
  scope: string[],
  quoted: SourceRange[],
  { search, signal }: SearchHandle,
): Promise<SourceRange[]> {
  const found = await search.find(question, scope, PASSAGES_READ, signal, { reranked: PASSAGES_READ })
  const acrossLanguages = Math.max(
    RELEVANCE_ACROSS_LANGUAGES,
    ...found.map(({ relevance }) => (relevance ?? 0) * SHARE_OF_BEST_ACROSS_LANGUAGES),
  )
  const barFor = (text: string): number =>
    mayShareLanguage(question, text) ? RELEVANCE_OF_A_PARAPHRASE : acrossLanguages
  const answers = found.filter(
    (passage) =>
      passage.kind === 'prose' &&
      (passage.relevance ?? 0) >= barFor(passage.text) &&
      !quoted.some((quote) => overlaps(quote, passage)),
  )
  const ranges: SourceRange[] = []
  for (const { snapshotId, sentences, text } of answers) {
    const single = sentences.map((sentence) => ({ snapshotId, ...sentence }))
    const relevance = await search.judge(
      question,
      single.map((range) => inContext(corpus, range)),
      signal,
    )
    const chances = relevance.map((chance) => chance ?? 0)
    const best = chances.indexOf(Math.max(...chances))
    // One that does not answer alone probably leans on the sentence before it.
    const length = (chances[best] ?? 0) >= barFor(text) ? 1 : LONGEST_PARAPHRASE_SENTENCES
    const [first, last] = [single[Math.max(0, best + 1 - length)], single[best]]
    if (first && last) ranges.push({ ...first, end: last.end })
  }
  return ranges
}

function inContext(corpus: Corpus, range: SourceRange): string {
  const passage = corpus.passageAt(range)
  const { title } = corpus.documentOf(range.snapshotId)
  return underHeadings(title, passage.context, sliceOf(passage, range))
}

export function searchHandleOf({ library, signal }: RunContext): SearchHandle {
  return { search: library.search, signal }
}
