import { z } from 'zod'
import type { Draft } from '@shared/report/schema'
import type { RunContext } from '../agent/context'
import { excerptsOf } from '../agent/evidence-prompt'
import { quotesDraft } from '../claims/draft/quotes-draft'
import { isStatement } from '../extractive/quote-candidates'
import type { Corpus } from '../library/corpus'
import { sliceOf, sourceRangeSchema } from '../text/evidence'
import { asksForOverview, subjectOfSummary } from '../text/questions'
import { stemsOf, termsOf } from '../text/terms'
import { partsOf } from '../tools/outline'
import { MOST_READ_WHOLE, type WholeReading } from '../tools/read-whole'

// These only start a reading early. An agent can ask for one itself, whatever the question's words or language.
const ASKS_FOR_EVERY = /\b(?:list|find|extract|give|name|show|what are)(?: me)? (?:every|all|each)\b/i
const ASKS_FOR_CHANGES =
  /\b(?:changed?|changes|differ\w*|compare)\b.*\b(?:versions?|drafts?|revisions?)\b|\bwhat(?:['’]s| has)? changed between\b/i
const NAMES_DOCUMENTS = /\b(?:doc|document|file|paper|report|pdf|article|source|folder)s?\b/i
/** With its sentence numbers, and the prompts around it. */
const BYTES_A_TOKEN = 2.6

export function tokensToRead({ snapshotIds }: WholeReading, corpus: Corpus): number {
  return snapshotIds.reduce((sum, snapshotId) => sum + 1_500 + Math.ceil(corpus.bytesOf(snapshotId) / BYTES_A_TOKEN), 0)
}

/** The documents that a run's question, or its brief's goal, needs all of. Null where a search will do. */
export function wholeReadingOf(run: RunContext, goal: string, corpus: Corpus): WholeReading | null {
  // In a conversation, “Summarise that” may mean the last answer.
  if (!run.hasModel || (run.thread.length > 0 && asksForOverview(goal) && !NAMES_DOCUMENTS.test(goal))) return null
  const tokens = run.limits.inputTokens / 2
  return wholeReadingFor(goal, corpus, tokens) ?? wholeReadingFor(run.input.question, corpus, tokens)
}

/** Several documents are read whole only if `tokens` pay for them. One is read as far as the budget goes. */
function wholeReadingFor(question: string, corpus: Corpus, tokens: number): WholeReading | null {
  const changesOnly = ASKS_FOR_CHANGES.test(question)
  const snapshotIds = changesOnly
    ? closestNamed(question, corpus, 2)
    : ASKS_FOR_EVERY.test(question)
      ? closestNamed(question, corpus, 1)
      : documentsToSummarise(question, corpus)
  const reading = { snapshotIds, changesOnly }
  if (snapshotIds.length === 0 || snapshotIds.length > MOST_READ_WHOLE) return null
  return snapshotIds.length === 1 || tokensToRead(reading, corpus) <= tokens ? reading : null
}

function documentsToSummarise(typed: string, corpus: Corpus): string[] {
  const { question, within: all } = corpus.narrow(typed)
  const subject = subjectOfSummary(question)
  if (subject === null) return asksForOverview(question) ? all : []
  // "This contract" is the only document, whatever that is called.
  if (all.length === 1 && subject.length === 1 && /\bthis \p{L}/iu.test(question)) return all
  return all.filter((snapshotId) => {
    const label = stemsOf(corpus.labelOf(snapshotId))
    return subject.every(({ stem }) => label.includes(stem))
  })
}

/** The `count` documents whose names hold more of the question's words than any other's does. None if that is unclear. */
function closestNamed(question: string, corpus: Corpus, count: number): string[] {
  const terms = termsOf(question)
  const ranked = corpus.snapshotIds
    .map((snapshotId) => {
      const label = stemsOf(corpus.labelOf(snapshotId))
      return { snapshotId, score: terms.filter(({ stem }) => label.includes(stem)).length }
    })
    .toSorted((a, b) => b.score - a.score)
  const isClear = (ranked[count - 1]?.score ?? -1) > (ranked[count]?.score ?? -1)
  return isClear ? ranked.slice(0, count).map(({ snapshotId }) => snapshotId) : []
}

const SECTIONS = { fewest: 3, most: 24 }
const ENDS_A_SENTENCE = /\p{Sentence_Terminal}\P{L}*$/u

export const outlineQuoteSchema = sourceRangeSchema.extend({ heading: z.string() })
type OutlineQuote = z.infer<typeof outlineQuoteSchema>

/** With no model, a summary of one document is how its longest sections open. Empty for any other question. */
export function summaryByOutline(question: string, corpus: Corpus): OutlineQuote[] {
  const [snapshotId, another] = documentsToSummarise(question, corpus)
  if (snapshotId === undefined || another !== undefined) return []
  const prose = corpus.passagesOf(snapshotId).filter(({ kind }) => kind === 'prose')
  const sections = partsOf(corpus, snapshotId)
    .filter(({ kind }) => kind === 'section')
    .toSorted((a, b) => b.end - b.start - (a.end - a.start))
    .slice(0, SECTIONS.most)
    .toSorted((a, b) => a.start - b.start)
  if (sections.length < SECTIONS.fewest) return []
  return sections.flatMap((section, index) => {
    const end = Math.min(section.end, sections[index + 1]?.start ?? Infinity)
    const sentences = prose
      .filter((passage) => passage.end > section.start && passage.start < end)
      .flatMap((passage) => passage.sentences.map((range) => ({ ...range, passage, text: sliceOf(passage, range) })))
      .filter(
        (sentence) => sentence.start >= section.start && sentence.end <= end && ENDS_A_SENTENCE.test(sentence.text),
      )
    const first = Math.max(
      0,
      sentences.findIndex(({ text }) => isStatement(text)),
    )
    const [opening, next] = sentences.slice(first)
    if (!opening) return []
    const last = next?.passage === opening.passage ? next : opening
    return { heading: section.title, snapshotId, start: opening.start, end: last.end }
  })
}

export function outlineDraft(title: string, quotes: OutlineQuote[], corpus: Corpus): Draft {
  return quotesDraft(
    title,
    quotes.map(({ heading, ...range }) => ({ heading, excerpts: excerptsOf([range], corpus) })),
  )
}
