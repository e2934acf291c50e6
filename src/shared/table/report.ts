import { z } from 'zod'
import { countOf, shorten } from '../format/words'
import { notice } from '../report/reading'
import {
  citationSchema,
  verdictSchema,
  type Block,
  type Chart,
  type Citation,
  type Coverage,
  type Draft,
  type Report,
  type Sentence,
} from '../report/schema'
import type { RunView } from '../runs/view'
import { inOneScale } from './amounts'
import type { Column } from './columns'
import {
  citationsIn,
  describeSize,
  isDoubtful,
  isOutdated,
  isUnfilled,
  remarkOn,
  standingOfCell,
  tableOf,
  textOfCell,
  type Cell,
  type Row,
  type Table,
  type TableLog,
} from './view'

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

export function reportOfTable(table: Table, models: string[], marksCorrections: boolean = true, chart?: Chart): Report {
  const citations: Citation[] = []
  const rows = table.rows.map((row) => [
    [notice(row.name)],
    ...row.cells.map((cell) => [
      sentenceOfCell((marksCorrections ? wordingOf : textOfCell)(cell), cell, row, citations),
    ]),
  ])
  return {
    title: table.title,
    blocks: [
      {
        type: 'table',
        header: ['Document', ...table.columns.map(({ question }) => question)],
        rows,
        ...(chart && { chart }),
      },
    ],
    citations,
    writtenBy: models.join(' and ') || null,
    draftNumber: null,
    notes: [...notesOnGaps(table), ...table.notes],
    coverage: [...table.rows.map(coverageOf), ...table.ignored],
  }
}

export function withOneScale(table: Table): Table {
  const restated = table.columns.map((_, index) => inOneScale(table.rows.flatMap(({ cells }) => cells[index] ?? [])))
  const rows = table.rows.map((row) => ({
    ...row,
    cells: row.cells.map((cell, index) => ({ ...cell, value: restated[index]?.get(cell) ?? cell.value })),
  }))
  return { ...table, rows }
}

/** Adds the cell's quotes to `citations`. */
function sentenceOfCell(text: string, cell: Cell, row: Row, citations: Citation[]): Sentence {
  const { verdict, reason, judge, unfound } = cell
  if (verdict === null) return notice(text)
  const numbers = citationsIn(row, cell.quotes).map((cited) =>
    citations.push({ ...cited, number: citations.length + 1 }),
  )
  return { ...notice(text), citations: numbers, verdict, reason, judge, unfound }
}

/** A line for each reason that cells were left unfilled. */
export function notesOnGaps({ rows }: Table): string[] {
  const unfilled = rows.flatMap(({ cells }) => cells.filter(isUnfilled))
  return [...Map.groupBy(unfilled, ({ reason }) => reason)].map(
    ([reason, { length }]) =>
      `${countOf(length, 'cell is', 'cells are')} not filled${reason ? `. ${reason}` : ' yet.'}`,
  )
}

function wordingOf(cell: Cell): string {
  return cell.state === 'corrected' ? `${textOfCell(cell)} (${standingOfCell(cell)})` : textOfCell(cell)
}

function coverageOf({ source, name, document, unread, cells }: Row): Coverage {
  if (!document) return { source, name, state: 'skipped', reason: null, ...unread }
  const saved = { source, name, snapshotId: document.snapshotId }
  if (cells.every(isUnfilled)) return { ...saved, state: 'skipped', reason: cells[0]?.reason ?? 'It was not reached.' }
  return { ...saved, state: cells.some(({ quotes }) => quotes.length > 0) ? 'cited' : 'read', reason: null }
}

/** A table as outside scripts read it: add freely, rename nothing. */
export const resultRowsSchema = z.array(
  z.object({
    source: z.string(),
    title: z.string().nullable(),
    cells: z.array(
      z.object({
        column: z.string(),
        state: z.string(),
        value: z.string().nullable(),
        number: z.number().nullable(),
        verdict: verdictSchema.nullable(),
        reason: z.string().nullable(),
        unfound: z.array(z.string()).optional(),
        citations: z.array(citationSchema.pick({ source: true, title: true, page: true, locator: true, quote: true })),
      }),
    ),
  }),
)

export function resultRowsOf({ rows, columns }: Table): z.infer<typeof resultRowsSchema> {
  return resultRowsSchema.parse(
    rows.map((row) => ({
      source: row.source,
      title: row.document?.title ?? null,
      cells: row.cells.map((cell, index) => ({
        ...cell,
        column: columns[index]?.question,
        reason: remarkOn(cell),
        citations: citationsIn(row, cell.quotes),
      })),
    })),
  )
}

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
