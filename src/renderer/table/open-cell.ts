import { citationsIn, type Row } from '@shared/table/view'
import { openSource } from '../source/source-store'

/** Shows the cell's quote in the source pane or, where it has none, the start of its document. */
export function openCell(runId: string, row: Row, column: number, opener: HTMLElement | null): void {
  const cell = row.cells[column - 1]
  const { quotes = [] } = cell?.original ?? cell ?? {}
  const start = { start: 0, end: 0, page: null, locator: null, quote: '' }
  const excerpts = citationsIn(row, quotes.length > 0 ? quotes : [start])
  if (excerpts.length === 0) return
  const listId = `${runId} ${row.source} ${column}`
  openSource({ listId, noun: quotes.length > 0 ? 'Passage' : null, excerpts, index: 0 }, opener)
}
