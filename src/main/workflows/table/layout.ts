import { basename } from 'node:path'
import { shorten } from '@shared/format/words'
import { isSameColumn, type Column } from '@shared/table/columns'
import { modelsOf } from '@shared/table/report'
import type { Correction, StoredCell, StoredRow, TableLayout } from '@shared/table/schema'
import { tableOf, type Cell, type Row, type Table } from '@shared/table/view'
import { givenSources, type RunContext } from '../../agent/context'
import type { Corpus } from '../../library/corpus'
import { reasonToIgnore } from '../../library/files/file-problems'
import { coverageOf } from '../../steps/given-sources'
import type { Source } from '../../store/runs/sources'
import { stemsOf } from '../../text/terms'
import type { TableState, TableUpdate } from './state'
import { valueIn } from './values'

const TITLE_LENGTH = 160

export function layOut({ columns, usesModel }: TableState, run: RunContext): TableUpdate {
  if (run.view().table === null) run.announce({ type: 'table-laid', layout: layoutOf(columns, usesModel, run) })
  return {}
}

/** The thread's table as this run found it. */
export function earlierTable(run: RunContext): Table | null {
  const view = run.thread.latestTable()
  const table = view && tableOf(view.table)
  return view && table && { ...table, models: modelsOf(table, view) }
}

/** A row for every document. Cells go by the document's bytes, so a renamed file keeps them and a changed one does not. */
export function layoutOf(columns: Column[], hasModel: boolean, run: RunContext): TableLayout {
  const earlier = earlierTable(run)
  const before = new Map(earlier?.rows.flatMap((row) => (row.document ? [[row.document.snapshotId, row]] : [])))
  const places = columns.map((column) => earlier?.columns.findIndex((other) => isSameColumn(column, other)) ?? -1)
  const corpus = run.corpus()
  const sources = givenSources(run)
  const isIgnored = ({ state, source }: Source): boolean =>
    state !== 'read' && reasonToIgnore(basename(source)) !== null

  const rows = sources
    .filter((source) => !isIgnored(source))
    .map(({ source, name, state, reason, snapshotId }): StoredRow => {
      const known = before.get(snapshotId ?? '')
      return {
        source,
        name,
        document: snapshotId === null ? null : corpus.documentOf(snapshotId),
        unread: state === 'read' ? null : { state, reason },
        cells: places.map((place) => worthKeeping(known?.cells[place], hasModel)),
      }
    })
  return {
    title: earlier?.title ?? shorten(run.input.question, TITLE_LENGTH),
    columns: columns.map(({ isAdded: _isAdded, ...column }) => column),
    rows,
    ignored: coverageOf(sources.filter(isIgnored), []),
    corrections: earlier ? carryCorrections(earlier, columns, rows, corpus) : [],
    models: earlier?.models ?? [],
  }
}

/** A model's answer stands. What was found without one stands only until there is one. */
function worthKeeping(shown: Cell | undefined, hasModel: boolean): StoredCell | null {
  const cell = shown?.original ?? shown
  if (cell?.state === 'answered' || cell?.state === 'not-reported') return { ...cell, state: cell.state }
  return !hasModel && (cell?.state === 'passage' || cell?.state === 'no-passage')
    ? { ...cell, state: cell.state }
    : null
}

/**
 * Corrections follow a renamed file and a reworded column, and say so where the file or the question is no longer the one
 * that they were made for. One whose file or column is missing is kept too, in case that comes back.
 */
function carryCorrections(earlier: Table, columns: Column[], rows: StoredRow[], corpus: Corpus): Correction[] {
  if (earlier.corrections.length === 0) return []
  const digestsOf = (some: Pick<Row, 'source' | 'document'>[]): Map<string, string | null> =>
    new Map(some.map(({ source, document }) => [source, document && corpus.digestOf(document.snapshotId)]))
  const [before, now] = [digestsOf(earlier.rows), digestsOf(rows)]
  const sourceByDigest = new Map([...now].map(([source, digest]) => [digest, source]))
  const reworded = rewordings(earlier.columns, columns)

  return earlier.corrections.map(({ caveat: _former, ...correction }) => {
    const lastDigest = before.get(correction.source) ?? null
    const { madeFor = { question: correction.question, digest: lastDigest } } = correction
    const source = (!now.has(correction.source) && lastDigest && sourceByDigest.get(lastDigest)) || correction.source
    const column = reworded.get(correction.question) ?? columns.find(({ question }) => question === correction.question)
    const question = column?.question ?? correction.question
    // The column's type may have changed too.
    const value = column && correction.value !== null ? valueIn(column, correction.value) : {}
    const digest = now.get(source) ?? madeFor.digest
    const caveats = [
      question !== madeFor.question && `for “${madeFor.question}”`,
      value === null && 'before the column’s type changed',
      digest !== madeFor.digest && (madeFor.digest ? 'before the file changed' : 'before the file could be read'),
    ].filter((caveat) => caveat !== false)
    const caveat = caveats.length > 0 && { caveat: caveats.join(', ') }
    return { ...correction, ...(value ?? { number: null }), source, question, madeFor, ...caveat }
  })
}

/**
 * By its former question, each column that stands where one has gone: between the same unchanged columns. Where several
 * have gone there, it is the one in the same position or, if their number differs, the one that shares most words.
 */
function rewordings(before: Column[], after: Column[]): Map<string, Column> {
  const changedIn = (columns: Column[], others: Column[]): Map<string | undefined, Column[]> => {
    const isKept = ({ question }: Column): boolean => others.some((other) => other.question === question)
    const changed = columns.filter((column) => !isKept(column) && !column.isAdded)
    return Map.groupBy(changed, (column) => columns.slice(0, columns.indexOf(column)).findLast(isKept)?.question)
  }
  const arrivals = changedIn(after, before)
  const found = new Map<string, Column>()
  for (const [place, gone] of changedIn(before, after)) {
    const come = arrivals.get(place) ?? []
    const pairs = gone.flatMap(({ question }, from) =>
      come.map((column, to) => {
        const shared = new Set(stemsOf(question)).intersection(new Set(stemsOf(column.question))).size
        return { question, column, score: gone.length === come.length ? Number(from === to) : shared }
      }),
    )
    for (const { question, column, score } of pairs.toSorted((a, b) => b.score - a.score))
      if (score > 0 && !found.has(question) && !found.values().some((taken) => taken === column))
        found.set(question, column)
  }
  return found
}
