import { Annotation } from '@langchain/langgraph'
import type { Column } from '@shared/table/columns'
import type { StoredCell, TableEvent, TableLayout } from '@shared/table/schema'
import { latest, OUTCOME } from '../../agent/graph'
import type { Spend } from '../../agent/spend'

/** The rows and cells are events, so this is the same size for any number of documents. */
export const TableAnnotation = Annotation.Root({
  ...OUTCOME,
  columns: latest<Column[]>([]),
  /** How often the user has been shown the columns. */
  round: latest(0),
  /** What to make columns from: the goal at first, and then the user's feedback. */
  wish: latest<string | null>(null),
  isApproved: latest(false),
  /** There was one when the estimate was agreed to. */
  usesModel: latest(false),
})

export type TableState = typeof TableAnnotation.State
export type TableUpdate = typeof TableAnnotation.Update

/** A table visits every document, so a depth's limits do not apply. The ledger still holds the user's cap. */
export const UNLIMITED: Spend = { calls: Infinity, tokens: Infinity }

/** A batch's documents are read at once, its values are checked together, and its cells are one event. */
const BATCH = { documents: 4, cells: 24 }

/** One document, and the columns whose cells need work. */
export interface Visit {
  row: number
  snapshotId: string
  columns: Column[]
}

export function visitsOf({ rows, columns }: TableLayout, isWanted: (cell: StoredCell | null) => boolean): Visit[] {
  return rows.flatMap(({ document, cells }, row) => {
    const wanted = columns.filter((_, index) => isWanted(cells[index] ?? null))
    return document && wanted.length > 0 ? { row, snapshotId: document.snapshotId, columns: wanted } : []
  })
}

/** From the layout alone, so that a resumed run makes the same ones. */
export function batchesOf(visits: Visit[]): Visit[][] {
  const batches: Visit[][] = []
  for (const visit of visits) {
    const last = batches.at(-1) ?? []
    const cells = [...last, visit].flatMap(({ columns }) => columns).length
    if (last.length > 0 && last.length < BATCH.documents && cells <= BATCH.cells) last.push(visit)
    else batches.push([visit])
  }
  return batches
}

/** `cells` has a list for each visit, and `all` is the table's columns. */
export function filledEvent(batch: Visit[], cells: StoredCell[][], all: Column[]): TableEvent {
  return {
    type: 'cells-filled',
    cells: batch.flatMap(({ row, columns }, index) =>
      columns.map((column, place) => ({ row, column: all.indexOf(column), cell: cells[index]![place]! })),
    ),
  }
}
