import { notice } from '@shared/report/reading'
import type { Block, Draft, Sentence } from '@shared/report/schema'
import type { Excerpt } from '../../text/evidence'
import { publish } from './manuscript'

export interface QuoteGroup {
  /** Null for quotes that stand before any heading. */
  heading: string | null
  excerpts: Excerpt[]
}

const NOTHING_HERE = 'No passage in the sources matches this.'

/** A draft made only of the sources' own words. */
export function quotesDraft(title: string, groups: QuoteGroup[]): Draft {
  const excerpts = groups.flatMap((group) => group.excerpts)
  const quote = (excerpt: Excerpt): Block => quoteOf(excerpt, excerpts.indexOf(excerpt) + 1)
  const blocks = groups.flatMap((group): Block[] => [
    ...(group.heading === null ? [] : [{ type: 'heading', level: 2, text: group.heading } as const]),
    ...(group.excerpts.length === 0 ? [noticeBlock(NOTHING_HERE)] : group.excerpts.map(quote)),
  ])
  return publish({ title, blocks, excerpts })
}

/** The excerpt's own words, citing it as `number`. */
export function quoteOf({ context, table, quote }: Excerpt, number: number): Block {
  const sentence: Sentence = { ...notice(quote), citations: [number], verdict: 'quoted', judge: 'code' }
  return { type: 'quote', context, table, sentences: [sentence] }
}

/** A draft that cites nothing, and says why. */
export function emptyDraft(title: string, paragraphs: string[]): Draft {
  return { title, blocks: paragraphs.map(noticeBlock), citations: [] }
}

export function noticeBlock(text: string): Block {
  return { type: 'paragraph', sentences: [notice(text)] }
}
