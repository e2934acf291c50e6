import { isSlides, type TextRange } from '@shared/document/snapshot'
import { shorten } from '@shared/format/words'

const LONGEST_HEADING = 80

interface Located {
  page: number | null
  section: string | null
  sentences: (TextRange & { row?: number; seconds?: number })[]
}

/** Where a person would look for `range`, which starts in `passage`. */
export function locatorOf(format: string, { page, section, sentences }: Located, range: TextRange): string | null {
  const rows = sentences.flatMap(({ start, end, row }) => (start < range.end && range.start < end ? (row ?? []) : []))
  if (rows.length > 0) {
    const [first, last] = [rows[0], rows.at(-1)]
    return [section, first === last ? `row ${first}` : `rows ${first}–${last}`].filter(Boolean).join(', ')
  }
  const seconds = sentences.find(({ end }) => range.start < end)?.seconds
  if (seconds !== undefined) {
    const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60]
    return parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':')
  }
  if (page !== null) return isSlides(format) ? `slide ${page}` : `p. ${page}`
  return section && `§ ${shorten(section, LONGEST_HEADING)}`
}
