import { countOf } from '../format/words'
import type { Citation, Coverage, Report, Sentence } from '../report/schema'
import type { RunView } from '../runs/view'
import { citationsIn, isUnfilled, standingOfCell, tableOf, textOfCell, type Cell, type Row, type Table } from './view'

/** A run's report. A table stores none: it is made from the cells, so that it always has the user's corrections. */
export function reportOf(view: RunView): Report | null {
  const table = tableOf(view.table)
  return table ? reportOfTable(table, modelsOf(table, view)) : view.report
}

/** The models that filled its cells, in this run or an earlier one. */
export function modelsOf({ models }: Table, { usage }: Pick<RunView, 'usage'>): string[] {
  const readers = usage.filter(({ agent, attempts, failures }) => agent === 'analyst' && attempts > failures)
  return [...new Set([...models, ...readers.map(({ model }) => model)])]
}

function reportOfTable(table: Table, models: string[]): Report {
  const citations: Citation[] = []
  const rows = table.rows.map((row) => [
    [plainSentence(row.name)],
    ...row.cells.map((cell) => [sentenceOfCell(wordingOf(cell), cell, row, citations)]),
  ])
  return {
    title: table.title,
    blocks: [{ type: 'table', header: ['Document', ...table.columns.map(({ question }) => question)], rows }],
    citations,
    writtenBy: models.join(' and ') || null,
    draftNumber: null,
    notes: [...notesOnGaps(table), ...table.notes],
    coverage: [...table.rows.map(coverageOf), ...table.ignored],
  }
}

/** Adds the cell's quotes to `citations`. */
export function sentenceOfCell(text: string, cell: Cell, row: Row, citations: Citation[]): Sentence {
  const { verdict, reason, judge } = cell
  if (verdict === null) return plainSentence(text)
  const numbers = citationsIn(row, cell.quotes).map((cited) =>
    citations.push({ ...cited, number: citations.length + 1 }),
  )
  return { ...plainSentence(text), citations: numbers, verdict, reason, judge }
}

/** A line for each reason that cells were left unfilled. */
export function notesOnGaps({ rows }: Table): string[] {
  const unfilled = rows.flatMap(({ cells }) => cells.filter(isUnfilled))
  return [...Map.groupBy(unfilled, ({ reason }) => reason)].map(
    ([reason, { length }]) =>
      `${countOf(length, 'cell is', 'cells are')} not filled${reason ? `. ${reason}` : ' yet.'}`,
  )
}

export function wordingOf(cell: Cell): string {
  return cell.state === 'corrected' ? `${textOfCell(cell)} (${standingOfCell(cell)})` : textOfCell(cell)
}

function plainSentence(text: string): Sentence {
  return { spans: [{ text, style: 'plain' }], citations: [], verdict: null, reason: null, judge: null }
}

function coverageOf({ source, name, document, unread, cells }: Row): Coverage {
  if (!document) return { source, name, state: 'skipped', reason: null, ...unread }
  const saved = { source, name, snapshotId: document.snapshotId }
  if (cells.every(isUnfilled)) return { ...saved, state: 'skipped', reason: cells[0]?.reason ?? 'It was not reached.' }
  return { ...saved, state: cells.some(({ quotes }) => quotes.length > 0) ? 'cited' : 'read', reason: null }
}
