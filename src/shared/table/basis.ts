import { countOf, shorten } from '../format/words'
import type { Block, Citation, Draft } from '../report/schema'
import type { Column } from './columns'
import { sentenceOfCell, wordingOf } from './report'
import { describeSize, isDoubtful, isOutdated, tableOf, textOfCell, type Cell, type Table, type TableLog } from './view'

/** More evidence than any writer's prompt holds. */
const MOST_CELLS = 600

/**
 * What a report is written from: the quotes of the cells as its evidence, and in its goal what no quote says, which is
 * the user's corrections and the counts over all the rows.
 */
export function basisOfTable(table: Table): { question: string; goal: string; report: Draft } {
  const { title, columns, rows } = table
  const citations: Citation[] = []
  const stride = Math.ceil((rows.length * columns.length) / MOST_CELLS)
  const blocks = rows
    .filter((_, index) => index % stride === 0)
    .map((row): Block => {
      // A corrected cell has no quotes: they were the evidence for the value that the user rejected.
      // An outdated correction rejected some other value, so what has been found since is evidence.
      const cells = row.cells.map((cell) => (isOutdated(cell) && cell.original) || cell)
      const sentences = cells.flatMap((cell, index) =>
        cell.quotes.length === 0 || cell.verdict === 'unsupported'
          ? []
          : sentenceOfCell(`${columns[index]?.question}: ${cell.value}`, cell, row, citations),
      )
      return { type: 'paragraph', sentences }
    })
  const corrections = rows.flatMap(({ name, cells }) =>
    cells.flatMap((cell, index) =>
      cell.state === 'corrected' && !isOutdated(cell)
        ? `- ${name}, ${columns[index]?.question}: ${shorten(textOfCell(cell), 200)}`
        : [],
    ),
  )
  const goal = [
    `The report is on an evidence table, “${title}”, of ${describeSize(table)}.`,
    ...(stride > 1 ? [`The evidence is from a sample of its rows, one in ${stride}.`] : []),
    ...(corrections.length > 0
      ? [
          'The user corrected these cells. Their values overrule any evidence; give them as analysis, and as the user’s:',
        ]
      : []),
    ...corrections,
    'Code counted these over all the rows, corrections included. Give them as analysis:',
    ...countsOf(table),
  ]
  return { question: title, goal: goal.join('\n'), report: { title, blocks, citations } }
}

/**
 * The values alone, a row to a line, for a model that is asked about them. Empty where there is no table. The counts come
 * first, since the later rows may not fit its prompt.
 */
export function linesOfTable(log: TableLog | null): string {
  const table = tableOf(log)
  if (!table) return ''
  const header = ['Document', ...table.columns.map(({ question }) => question)]
  const rows = table.rows.map(({ name, cells }) => [
    name,
    ...cells.map((cell) => (isOutdated(cell) ? wordingOf(cell) : textOfCell(cell))),
  ])
  return [
    `A table of ${describeSize(table)}. Counted over all its rows:`,
    ...countsOf(table),
    'Its rows, as many as fit:',
    ...[header, ...rows].map((row) => row.join(' | ')),
  ].join('\n')
}

function countsOf({ columns, rows }: Table): string[] {
  return columns.map(
    (column, index) =>
      `- ${column.question}: ${tally(
        column,
        rows.flatMap(({ cells }) => cells[index] ?? []),
      )}`,
  )
}

/** "Yes in 12 documents, No in 30 documents". Figures are not added up, since their units may differ. */
function tally({ type }: Column, cells: Cell[]): string {
  const groupOf = (cell: Cell): string => {
    if (isDoubtful(cell)) return 'In doubt'
    if (cell.state === 'passage') return 'A passage found'
    return cell.value !== null && (type === 'text' || type === 'number') ? 'Answered' : textOfCell(cell)
  }
  return [...Map.groupBy(cells, groupOf)]
    .map(([label, { length }]) => `${label} in ${countOf(length, 'document')}`)
    .join(', ')
}
