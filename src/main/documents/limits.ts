export const MEGABYTE = 1024 * 1024

/** Of the parts of an archive that are read. Pictures and films are never unpacked. */
export const MOST_UNPACKED_BYTES = 400 * MEGABYTE
export const MOST_ARCHIVE_ENTRIES = 50_000
/** Of XML elements, JSON values, style rules, the parts of a message, and Markdown's lists and quotations. */
export const DEEPEST_NESTING = 200
/** Of attachments inside attachments. */
export const DEEPEST_ENCLOSURE = 5
const MOST_CHARACTERS = 60_000_000
export const QUERY_SECONDS = 15

/** Ends a reader wherever it is. The message completes "The file …". */
export class OverLimit extends Error {}

export function tooDeep(levels: number = DEEPEST_NESTING): OverLimit {
  return new OverLimit(`is nested more than ${levels.toLocaleString('en-US')} levels deep`)
}

/** Counts what a reader makes of a file, and throws once that is too much. */
export type Meter = (amount: number) => void

export function createMeter(most: number, complaint: string): Meter {
  let total = 0
  return (amount) => {
    total += amount
    if (total > most) throw new OverLimit(complaint)
  }
}

/** A small file can ask for one cell or note to be repeated without end, so text is counted before it is made. */
export function createTextMeter(): Meter {
  return createMeter(MOST_CHARACTERS, `holds more than ${MOST_CHARACTERS / 1e6} million characters of text`)
}
