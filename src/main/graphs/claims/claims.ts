import { sentencesOf, textOf } from '@shared/report/reading'
import type { Block, Sentence } from '@shared/report/schema'

export interface PlacedClaim {
  sentence: Sentence
  /** For a table cell: its row and its column, without which it says nothing. */
  place: string | null
  /** The sentence before it, to which its "it" or "that" may refer. */
  lead: Sentence | null
}

/** Every sentence that claims something, in reading order. */
export function claimsIn(blocks: Block[]): PlacedClaim[] {
  const placed = blocks.flatMap((block): PlacedClaim[] => {
    if (block.type !== 'table') {
      const runs = block.type === 'list' ? block.items : [sentencesOf([block])]
      return runs.flatMap((run) =>
        run.map((sentence, index) => ({ sentence, place: null, lead: run[index - 1] ?? null })),
      )
    }
    return block.rows.flatMap((row) => {
      const label = (row[0] ?? []).map(textOf).join(' ')
      return row.flatMap((cell, column) =>
        cell.map((sentence) => ({ sentence, lead: null, place: `row: ${label}; column: ${block.header[column]}` })),
      )
    })
  })
  return placed.filter(({ sentence }) => sentence.verdict !== null)
}
