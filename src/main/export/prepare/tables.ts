import { chartDataOf } from '@shared/chart/data'
import type { QuotedTable, Sentence, TableBlock } from '@shared/report/schema'
import { readableLabel, shownTable, type ShownTable } from '@shared/report/tables'
import { cited, labelsOf, passagesOf, proseOf, type Citing } from './prose'
import { oneLine, plainTextOf, words } from './text'
import type { Inline, TablePart } from './types'

/** A longer table may run on to the next page. */
export const MOST_ROWS_KEPT_TOGETHER = 12

/** More would make a line of sources that nobody could match to the rows. */
const MOST_WORKS_IN_A_NOTE = 3

/** Citations stay out of the columns of figures where they can: under the table in a clean copy, or once in a row. */
export function tableOf(block: TableBlock, citing: Citing): TablePart {
  const { columns, rows, rowCitations } = shownTable(widened(block.header, block.rows))
  const sources = labelsOf(passagesOf(block.rows.flat(2), citing), citing)
  const count = sources.cites.length
  const hasNote = citing.isClean && count > 0 && count <= MOST_WORKS_IN_A_NOTE
  const cells = rows.map((row, at) =>
    row.map(({ sentences, citations }, column) => {
      if (citing.citesEachCell) return proseOf(sentences, citing)
      // A cell of citations alone would otherwise be left empty.
      if (hasNote && sentences.some(({ spans }) => spans.length > 0)) return proseOf(sentences, citing, [])
      const ofRow = column === 0 && !hasNote ? passagesOf([{ citations: rowCitations[at] ?? [] }], citing) : []
      return cited(proseOf(sentences, citing, citations), ofRow, citing)
    }),
  )
  const note = hasNote ? [words(count === 1 ? 'Source: ' : 'Sources: '), sources, words('.')] : []
  return { ...laidOut(columns, cells), ...chartOf(block, citing), note }
}

function chartOf(block: TableBlock, { isClean }: Citing): Pick<TablePart, 'caption' | 'chart'> {
  const data = chartDataOf(block, !isClean)
  if (!data) return { caption: null }
  const chart = {
    ...data,
    title: oneLine(data.title),
    labels: data.labels.map(({ text, at }) => ({ text: oneLine(text), at })),
    series: data.series.map(oneLine),
    valueAxis: oneLine(data.valueAxis),
    labelAxis: oneLine(data.labelAxis),
    description: oneLine(data.description),
  }
  const title = data.notes.length > 0 ? data.title.replace(/(?<=[^.!?])$/, '.') : data.title
  return { caption: oneLine([title, ...data.notes].join(' ')) || null, chart }
}

/** As wide as its widest row, so that no cell is lost. */
function widened(header: string[], rows: Sentence[][][]): Pick<TableBlock, 'header' | 'rows'> {
  const length = rows.reduce((most, row) => Math.max(most, row.length), Math.max(1, header.length))
  return { header: Array.from({ length }, (_, index) => oneLine(header[index] ?? '')), rows }
}

/** One row with more columns than this is set downwards. */
const MOST_QUOTED_COLUMNS = 8

/** Rows of a source's table, under their header. */
export function quotedTableOf({ caption, unit, columns, section, rows }: QuotedTable): TablePart {
  const [only, ...others] = rows
  const [header, texts] =
    only && others.length === 0 && only.length > MOST_QUOTED_COLUMNS
      ? [['Column', 'Value'], only.map((cell, index) => [columns[index] ?? '', cell])]
      : [columns, rows]
  const asSentence = (text: string): Sentence[] => [
    { spans: [{ text, style: 'plain' }], citations: [], verdict: null, reason: null, judge: null },
  ]
  const table = widened(
    header,
    texts.map((row) => row.map(asSentence)),
  )
  // They are aligned like any other table's, but stay as the source wrote them.
  const aligned = shownTable(table).columns.map((column, at) => ({
    ...column,
    heading: readableLabel(table.header[at]!),
  }))
  const cells = texts.map((row) => aligned.map((_, at) => [words(row[at] ?? '')]))
  const title = [caption?.replace(/:$/, ''), section?.replace(/:$/, '')].filter(Boolean).join(': ')
  const heading = [title, unit && !title.includes(unit) && `(${unit})`].filter(Boolean).join(' ')
  return { ...laidOut(aligned, cells), caption: oneLine(heading) || null }
}

// Widths are in letters of a table's usual type.
const PAGE = 84
const PADDING = 3
/** A longer word is an address, or text without spaces, and may break anywhere. */
const LONGEST_WORD = 16
const LONGEST_CELL = 60
const SMALLEST_SCALE = 0.55

function laidOut(shown: ShownTable['columns'], rows: Inline[][][]): TablePart {
  const { shares, scale } = fit(
    shown.map(({ heading }, index) => ({ heading, cells: rows.map((row) => plainTextOf(row[index]!)) })),
  )
  const columns = shown.map((column, index) => ({ ...column, share: shares[index]! }))
  return { type: 'table', caption: null, columns, rows, scale, note: [] }
}

/** Each column gets room for its longest word. The rest of the width is shared by the amount of text in each. */
function fit(columns: { heading: string; cells: string[] }[]): { shares: number[]; scale: number } {
  const wordsIn = (texts: string[]): string[] => texts.flatMap((text) => text.split(' '))
  const least = columns.map(({ heading, cells }) => PADDING + longest(wordsIn([heading, ...cells]), LONGEST_WORD))
  // A heading over values may well take two lines.
  const wishes = columns.map(({ heading, cells }, index) =>
    longest([heading.slice(index === 0 ? 0 : heading.length / 2), ...cells], LONGEST_CELL),
  )
  const spare = Math.max(0, PAGE - sum(least))
  const lacking = wishes.map((wish, index) => Math.max(1, PADDING + wish - least[index]!))
  const needed = Math.min(spare, sum(lacking))
  const widths = least.map(
    (own, index) => own + (needed * lacking[index]!) / sum(lacking) + (spare - needed) / columns.length,
  )
  return {
    shares: widths.map((width) => width / sum(widths)),
    scale: Math.max(SMALLEST_SCALE, Math.min(1, PAGE / sum(least))),
  }
}

function longest(texts: string[], limit: number): number {
  return Math.min(
    limit,
    texts.reduce((most, text) => Math.max(most, text.length), 1),
  )
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0)
}
