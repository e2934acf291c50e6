import type { Brief } from '@shared/prompts'
import type { Draft } from '@shared/report'
import { countOf } from '@shared/words'
import type { Excerpt } from '../../evidence/evidence'
import { emptyDraft, type QuoteGroup, quotesDraft } from '../../evidence/quotes-draft'
import type { Corpus } from '../../library/corpus'
import { topicsOf } from './request'

/** The writer's fallback: the evidence itself, under the questions that found it. */
export function quotesOnlyDraft(title: string, brief: Brief, excerpts: Excerpt[]): Draft {
  const topics = topicsOf(brief)
  // A model's evidence is filed under its own remarks, which must not be shown as if they were headings of ours.
  if (topics.length === 1 || excerpts.some(({ topic }) => !topics.includes(topic))) {
    return quotesDraft(title, [{ heading: null, excerpts }])
  }
  const groupOf = (topic: string, heading: string | null): QuoteGroup => ({
    heading,
    excerpts: excerpts.filter((excerpt) => excerpt.topic === topic),
  })
  const general = brief.questions.includes(brief.goal) ? [] : [groupOf(brief.goal, null)]
  return quotesDraft(title, [
    ...general.filter((group) => group.excerpts.length > 0),
    ...brief.questions.map((question) => groupOf(question, question)),
  ])
}

export function nothingFoundDraft(title: string, corpus: Corpus, hasModel: boolean): Draft {
  const searched = corpus.snapshotIds.length
  if (searched === 0) {
    return emptyDraft(title, [
      'None of the files could be read, so nothing is cited. The reason for each is given below.',
    ])
  }
  return emptyDraft(title, [
    `Nothing relevant was found in the ${countOf(searched, 'file')} searched, so nothing is cited.`,
    hasModel
      ? 'Add other files, or ask in another way.'
      : 'Quotes only goes by words, not meaning. Ask in the words that the documents would use, or add other files.',
  ])
}
