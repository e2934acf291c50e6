import type { TextRange } from '@shared/snapshot'

export const CELL_SEPARATOR = ' | '

/** A bar that stands alone. Around an empty cell, its spaces may have been merged or trimmed. */
const BAR = /(?<=^| )\|(?= |$)/g

/** Where the cells of a row lie in the text, without the spaces around them. */
export function cellsOf(text: string, row: TextRange): TextRange[] {
  let start = row.start
  return text
    .slice(row.start, row.end)
    .split(BAR)
    .map((padded) => {
      const first = start + padded.length - padded.trimStart().length
      start += padded.length + 1
      return { start: first, end: first + padded.trim().length }
    })
}
