import { describeMark } from '@shared/refresh/change'
import { describeCalculation, describeVerdict, locatorOf, sentencesOf, textOf } from '@shared/report/reading'
import type { Report } from '@shared/report/schema'
import type { Column } from '@shared/table/columns'
import type { Quote } from '@shared/table/schema'
import { remarkOn, standingOfCell, textOfCell, type Cell, type Table } from '@shared/table/view'
import { cleaned } from '../prepare/text'

export type SheetValue = string | number | null

export interface Sheet {
  /** `width` is in letters. */
  columns: { heading: string; width: number }[]
  rows: SheetValue[][]
}

interface Field {
  suffix: string
  width: number
  of: (cell: Cell) => SheetValue
}

const BETWEEN_QUOTES = ' […] '

/** A row for each document. Each question has its value, and beside it the evidence for that. */
export function sheetOfTable({ columns, rows }: Table): Sheet {
  const fields = columns.map(fieldsOf)
  return cleaned({
    columns: [
      { heading: 'Document', width: 32 },
      { heading: 'Title', width: 32 },
      ...columns.flatMap(({ question }, index) =>
        fields[index]!.map(({ suffix, width }) => ({ heading: question + suffix, width })),
      ),
    ],
    rows: rows.map(({ name, document, cells }) => [
      name,
      document?.title ?? null,
      ...cells.flatMap((cell, index) => fields[index]!.map((field) => field.of(cell))),
    ]),
  })
}

/** For a report that is no table: a row for each claim. */
export function sheetOfClaims({ blocks, citations }: Report): Sheet {
  const isRefreshed = sentencesOf(blocks).some(({ change }) => change)
  const widths = {
    Claim: 60,
    Verdict: 18,
    Source: 32,
    Page: 10,
    Quote: 60,
    Note: 40,
    ...(isRefreshed && { Change: 16 }),
  }
  const rows = sentencesOf(blocks)
    .filter(({ verdict }) => verdict !== null)
    .map((sentence) => {
      const cited = sentence.citations.flatMap((number) => citations[number - 1] ?? [])
      const names = cited.map(({ name, retracted }) => (retracted ? `${name} (retracted)` : name)).join('; ') || null
      const change = isRefreshed ? [sentence.change ? describeMark(sentence.change) : null] : []
      return [
        textOf(sentence),
        describeVerdict(sentence),
        names,
        placesOf(cited),
        quotesOf(cited),
        sentence.reason ?? describeCalculation(sentence),
        ...change,
      ]
    })
  return cleaned({ columns: Object.entries(widths).map(([heading, width]) => ({ heading, width })), rows })
}

function fieldsOf({ type }: Column): Field[] {
  const written: Field = {
    suffix: ': as written',
    width: 16,
    of: ({ value, number }) => (number === null ? null : value),
  }
  return [
    { suffix: '', width: type === 'text' ? 40 : 18, of: (cell) => cell.number ?? textOfCell(cell) },
    ...(type === 'number' ? [written] : []),
    { suffix: ': verdict', width: 18, of: standingOfCell },
    { suffix: ': page', width: 10, of: ({ quotes }) => placesOf(quotes) },
    { suffix: ': quote', width: 60, of: ({ quotes }) => quotesOf(quotes) },
    { suffix: ': note', width: 28, of: remarkOn },
  ]
}

/** A page is a number. Where there are no pages, it is the section or the row. */
function placesOf(quotes: Quote[]): SheetValue {
  const places = quotes.map((quote) => quote.page ?? locatorOf(quote))
  return new Set(places).size <= 1 ? (places[0] ?? null) : places.map((place) => place ?? '–').join('; ')
}

function quotesOf(quotes: Quote[]): string | null {
  return quotes.map(({ quote }) => quote).join(BETWEEN_QUOTES) || null
}
