import type { PageRange, TextRange } from '@shared/document/snapshot'

const SENTENCE_END = /[.!?:。！？؟][”’"')\]»\s⁰¹²³⁴-⁹]*$/u

interface Stretch extends TextRange {
  page: number | null
  kind: string
  context: string | null
  sentences: TextRange[]
  text: string
}

/**
 * A passage ends with its page, and may do so in the middle of a sentence. These are the parts of the quote's first
 * and last sentences that stand on the pages beside it.
 */
export function continuationsOf(quote: TextRange, passage: Stretch, neighbours: Stretch[]): PageRange[] {
  return neighbours.flatMap((other) => {
    const isBefore = other.start < passage.start
    const touches = isBefore ? quote.start === passage.start : quote.end === passage.end
    const isSameFlow = other.kind === 'prose' && passage.kind === 'prose' && other.context === passage.context
    const rest = other.sentences.at(isBefore ? -1 : 0)
    const isBroken = !SENTENCE_END.test((isBefore ? other : passage).text)
    if (other.page === null || other.page === passage.page || !rest) return []
    return touches && isSameFlow && isBroken ? { page: other.page, start: rest.start, end: rest.end } : []
  })
}
