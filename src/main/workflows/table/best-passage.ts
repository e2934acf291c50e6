import { setImmediate } from 'node:timers/promises'
import type { Column } from '@shared/table/columns'
import { emptyCell, type StoredCell } from '@shared/table/schema'
import type { RunContext } from '../../agent/context'
import { withoutCoincidences, type Seeker } from '../../extractive/judged-quotes'
import { candidatesIn } from '../../extractive/quote-candidates'
import { seekerOf } from '../../graphs/retrieval'
import { asksForFigure, hasFigure, hasFigureBy, hasPhrase, isHeadedBy, opensWith, subjectOf } from '../../graphs/table/mentions'
import type { Visit } from '../../graphs/table/visits'
import type { Corpus, WeightedTerm } from '../../library/corpus'
import { isStatement } from '../../library/prose'
import type { StoredPassage } from '../../store/library/passages'
import { sliceOf, type SourceRange } from '../../text/evidence'
import { statingSentences } from './cues'
import { quoteAt } from './values'

const CANDIDATES = 6

interface Sought extends Column {
  terms: WeightedTerm[]
}

/** Fills cells without a model: each holds the sentence that best answers its question, or nothing. */
export function passageFinder(corpus: Corpus, run: RunContext): (visit: Visit) => Promise<StoredCell[]> {
  const seeker = seekerOf(run)
  const weighed = new Map<string, WeightedTerm[]>()

  return async ({ snapshotId, columns }) => {
    // Without the local models nothing here waits, and a long table would hold up the window.
    await setImmediate()
    const passages = corpus.passagesOf(snapshotId)
    const cells: StoredCell[] = []
    for (const column of columns) {
      const terms = weighed.get(column.question) ?? corpus.weigh(subjectOf(column.question))
      weighed.set(column.question, terms)
      const range = await bestPassage({ ...column, terms }, snapshotId, passages, corpus, seeker)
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
  seeker: Seeker,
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
  const [match] = await withoutCoincidences(corpus, question, telling.slice(0, CANDIDATES), seeker)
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
  return { ...emptyCell('passage'), value: quote.quote, verdict: 'quoted', judge: 'code', quotes: [quote] }
}
