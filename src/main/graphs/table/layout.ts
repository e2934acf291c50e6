import { basename } from 'node:path'
import { type Column, isSameColumn } from '@shared/table/columns'
import { modelsOf } from '@shared/table/report'
import type { Correction, StoredCell, StoredRow, TableLayout } from '@shared/table/schema'
import { type Cell, type Row, type Table, tableOf } from '@shared/table/view'
import { shorten } from '@shared/words'
import { reasonToIgnore } from '../../library/file-problems'
import type { Source } from '../../store/sources'
import type { RunContext } from '../context'
import { coverageOf } from '../coverage'
import { givenSources } from '../given-sources'
import type { TableState, TableUpdate } from './state'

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
    columns,
    rows,
    ignored: coverageOf(sources.filter(isIgnored), []),
    corrections: followRenames(earlier?.corrections ?? [], before, rows),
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

/** A correction whose file or column is missing is kept too, in case that comes back. */
function followRenames(corrections: Correction[], before: Map<string, Row>, rows: StoredRow[]): Correction[] {
  const present = new Set(rows.map(({ source }) => source))
  const renamed = new Map(
    rows.flatMap(({ source, document }) => {
      const former = before.get(document?.snapshotId ?? '')?.source
      return former === undefined || present.has(former) ? [] : [[former, source]]
    }),
  )
  return corrections.map((correction) => ({
    ...correction,
    source: renamed.get(correction.source) ?? correction.source,
  }))
}
