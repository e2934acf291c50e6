import type { TextRange } from './snapshot'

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

export function cellTextsOf(row: string): string[] {
  return row.split(BAR).map((cell) => cell.trim())
}

/** The context of a table's rows is its header row, under its caption if it has one. */
export function tableHeadOf(context: string): { caption: string | null; columns: string[] } {
  const lines = context.split('\n')
  return { caption: lines.slice(0, -1).join(' ') || null, columns: cellTextsOf(lines.at(-1) ?? '') }
}
