import type { Block, Draft, Sentence } from '@shared/report'
import { CitationNumbers, type Excerpt } from './evidence'

export interface QuoteGroup {
  /** Null for a report with only one group. */
  heading: string | null
  excerpts: Excerpt[]
}

const NOTHING_HERE = 'No passage in the documents matches this.'

/** A draft made only of the sources' own words. */
export function quotesDraft(title: string, groups: QuoteGroup[]): Draft {
  const numbers = new CitationNumbers()
  const quoteOf = (excerpt: Excerpt): Block => ({
    type: 'quote',
    context: excerpt.context,
    sentences: [{ ...notice(excerpt.quote), citations: [numbers.cite(excerpt)], verdict: 'quoted' }],
  })
  const blocks = groups.flatMap(({ heading, excerpts }): Block[] => [
    ...(heading === null ? [] : [{ type: 'heading', level: 2, text: heading } as const]),
    ...(excerpts.length === 0 ? [noticeBlock(NOTHING_HERE)] : excerpts.map(quoteOf)),
  ])
  return { title, blocks, citations: numbers.citations }
}

/** A draft that cites nothing, and says why. */
export function emptyDraft(title: string, paragraphs: string[]): Draft {
  return { title, blocks: paragraphs.map(noticeBlock), citations: [] }
}

function noticeBlock(text: string): Block {
  return { type: 'paragraph', sentences: [notice(text)] }
}

function notice(text: string): Sentence {
  return { spans: [{ text, style: 'plain' }], citations: [], verdict: null, reason: null }
}
