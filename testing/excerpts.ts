import type { Excerpt } from '../src/main/text/evidence'

/** Excerpts with these quotes, each from a file of its own. */
export function excerptsWith(...quotes: string[]): Excerpt[] {
  return quotes.map((quote, index) => ({
    snapshotId: `snapshot-${index}`,
    start: 0,
    end: quote.length,
    source: `/documents/file-${index}.pdf`,
    name: `file-${index}.pdf`,
    title: `Title ${index}`,
    page: index + 1,
    quote,
    isSnippet: false,
    authors: [],
    published: null,
    doi: null,
    topic: '',
    context: null,
    before: '',
    after: '',
  }))
}
