import type { StoredPassage } from '../store/library/passages'
import { sliceOf, type SourceRange } from '../text/evidence'
import { stemsOf, type Term } from '../text/terms'
import type { Corpus } from './corpus'
import { isStatement } from './prose'

const LONGEST_OPENING_SENTENCES = 3
/** Title pages and lists of contents end within so many passages. */
const FRONT_PASSAGES = 12

/** The documents whose title and file name have all of `subject` between them. */
export function documentsCalled(corpus: Corpus, subject: Term[]): string[] {
  return corpus.snapshotIds.filter((id) => {
    const { title, name } = corpus.documentOf(id)
    const label = new Set(stemsOf(`${title} ${name}`))
    return subject.every(({ stem }) => label.has(stem))
  })
}

/** The documents that are called by part of `subject`, and have the rest of it in their text. */
export function documentsOn(corpus: Corpus, subject: Term[]): string[] {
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
