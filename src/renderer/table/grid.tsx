import { ArrowDown, ArrowUp, ListFilter } from 'lucide-react'
import { useId, useRef, type ComponentProps, type CSSProperties, type KeyboardEvent, type ReactElement } from 'react'
import { TableVirtuoso, type ItemProps, type TableVirtuosoHandle } from 'react-virtuoso'
import { textOfCell, type Row, type Table } from '@shared/table/view'
import { Button } from '../ui/button'
import { onPlainKey } from '../ui/keys'
import { Menu } from '../ui/menu'
import type { Arrangement } from './arrange'
import { CellContent, DocumentName } from './cell-detail'
import styles from './grid.module.css'

const ROW_HEIGHT = 72
const ROWS_A_PAGE = 6

/** Among the rows as they are shown. Column 0 is the document. */
export interface Position {
  row: number
  column: number
}

interface GridProps {
  table: Table
  /** Filtered and sorted. */
  rows: Row[]
  active: Position
  arrangement: Arrangement
  onArrange: (arrangement: Arrangement) => void
  onMove: (to: Position) => void
  onOpen: (at: Position) => void
  onCorrect: () => void
  onRestore: () => void
}

/** The focus stays on the grid, which names its active cell, since a row that scrolls away is no longer drawn. */
export function Grid({ table, rows, active, arrangement, onArrange, ...on }: GridProps): ReactElement {
  const list = useRef<TableVirtuosoHandle>(null)
  const scroller = useRef<HTMLElement | Window | null>(null)
  const activeId = useId()
  const last = { row: rows.length - 1, column: table.columns.length }

  function moveTo(row: number, column: number): void {
    const to = { row: Math.max(0, Math.min(last.row, row)), column: Math.max(0, Math.min(last.column, column)) }
    on.onMove(to)
    list.current?.scrollIntoView({ index: to.row })
    if (scroller.current instanceof HTMLElement) showColumn(scroller.current, to.column)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return
    const { row, column } = active
    onPlainKey({
      ArrowUp: () => moveTo(row - 1, column),
      ArrowDown: () => moveTo(row + 1, column),
      ArrowLeft: () => moveTo(row, column - 1),
      ArrowRight: () => moveTo(row, column + 1),
      PageUp: () => moveTo(row - ROWS_A_PAGE, column),
      PageDown: () => moveTo(row + ROWS_A_PAGE, column),
      Home: () => moveTo(0, column),
      End: () => moveTo(last.row, column),
      Enter: () => on.onOpen(active),
      e: on.onCorrect,
      u: on.onRestore,
    })(event)
  }

  const propsOf = (at: Position): ComponentProps<'td'> => {
    const isActive = at.row === active.row && at.column === active.column
    function choose(): void {
      on.onMove(at)
      on.onOpen(at)
    }
    return { id: isActive ? activeId : undefined, 'aria-selected': isActive, onClick: choose }
  }
  const sizes = { '--columns': last.column, '--rows': Math.max(2, rows.length), '--row-height': `${ROW_HEIGHT}px` }

  return (
    <div className={styles.grid} style={sizes as CSSProperties}>
      <TableVirtuoso
        ref={list}
        scrollerRef={(element) => (scroller.current = element)}
        className={styles.scroller}
        style={{ position: 'absolute', inset: 0 }}
        tabIndex={-1}
        data={rows}
        context={{
          'aria-rowcount': rows.length + 1,
          'aria-activedescendant': rows.length > 0 ? activeId : undefined,
          onKeyDown,
        }}
        components={PARTS}
        computeItemKey={(_index, row) => row.source}
        fixedItemHeight={ROW_HEIGHT}
        increaseViewportBy={2 * ROW_HEIGHT}
        fixedHeaderContent={() => (
          <tr aria-rowindex={1}>
            {Array.from({ length: last.column + 1 }, (_, column) => (
              <Heading key={column} table={table} column={column} arrangement={arrangement} onArrange={onArrange} />
            ))}
          </tr>
        )}
        itemContent={(index, row) => (
          <>
            <th scope="row" {...propsOf({ row: index, column: 0 })}>
              <DocumentName row={row} />
            </th>
            {row.cells.map((cell, place) => (
              <td key={place} {...propsOf({ row: index, column: place + 1 })}>
                <CellContent cell={cell} />
              </td>
            ))}
          </>
        )}
      />
      {rows.length === 0 && (
        <p className={styles.none}>{table.rows.length > 0 ? 'No row matches.' : 'No documents.'}</p>
      )}
    </div>
  )
}

/** Clear of the first column, which stays where it is. */
function showColumn(scroller: HTMLElement, column: number): void {
  const headings = scroller.querySelectorAll<HTMLElement>('thead th')
  const [first, heading] = [headings[0], headings[column]]
  if (!first || !heading || column === 0) return
  const least = heading.offsetLeft + heading.offsetWidth - scroller.clientWidth
  scroller.scrollLeft = Math.min(heading.offsetLeft - first.offsetWidth, Math.max(least, scroller.scrollLeft))
}

type TableProps = ComponentProps<'table'>

function GridTable({ context, ...props }: TableProps & { context: TableProps }): ReactElement {
  return <table {...props} {...context} role="grid" aria-label="Cells" aria-keyshortcuts="Enter E U" tabIndex={0} />
}

function GridRow({ item: _row, context: _table, ...props }: ItemProps<Row> & { context: TableProps }): ReactElement {
  return <tr {...props} aria-rowindex={props['data-index'] + 2} />
}

const PARTS = { Table: GridTable, TableRow: GridRow }

interface HeadingProps {
  table: Table
  /** 0 is the document. */
  column: number
  arrangement: Arrangement
  onArrange: (arrangement: Arrangement) => void
}

/** A click sorts, a second turns the order round, and a third lifts it. A column of few values can be kept to one. */
function Heading({ table, column, arrangement, onArrange }: HeadingProps): ReactElement {
  const { question = 'Document', type } = table.columns[column - 1] ?? {}
  const order = arrangement.order?.column === column ? arrangement.order : null
  const next = order?.isDescending ? null : { column, isDescending: order !== null }
  const { [column]: kept, ...others } = arrangement.values
  const cells = type === 'yes-no' || type === 'choice' ? table.rows.flatMap((row) => row.cells[column - 1] ?? []) : []
  const groups = [
    ...Map.groupBy(
      cells.filter(({ state }) => state !== 'passage'),
      textOfCell,
    ),
  ]
  const choices = groups.map(([label, { length }]) => ({
    label,
    note: length.toLocaleString('en-US'),
    isChosen: label === kept,
    run: () => onArrange({ ...arrangement, values: { ...others, [column]: label } }),
  }))
  const all = { label: 'All', isChosen: kept === undefined, run: () => onArrange({ ...arrangement, values: others }) }

  return (
    <th scope="col" aria-sort={order ? (order.isDescending ? 'descending' : 'ascending') : undefined}>
      <div className={styles.heading}>
        <button type="button" title={question} onClick={() => onArrange({ ...arrangement, order: next })}>
          <span dir="auto">{question}</span>
          {order && (order.isDescending ? <ArrowDown /> : <ArrowUp />)}
        </button>
        {choices.length > 1 && (
          <Menu align="end" groups={[[all], choices]}>
            <Button variant="quiet" icon={ListFilter} aria-label={`Filter by ${question}`} />
          </Menu>
        )}
      </div>
    </th>
  )
}
