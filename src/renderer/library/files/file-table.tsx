import { ArrowDown, ArrowUp } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'
import { TableVirtuoso, type ItemProps } from 'react-virtuoso'
import type { LibraryFile } from '@shared/contract/library'
import { useIsShown } from '../../source/source-store'
import { FileCells } from '../file-cells'
import { isPickable } from '../file-states'
import { useRowKeys } from '../use-row-keys'
import type { Order } from './arrange'
import type { FileCommands } from './file-commands'
import styles from './file-table.module.css'
import type { Picking } from './picking'

const COLUMNS = { authors: 'Authors', year: 'Year', format: 'Format', pages: 'Pages', state: 'State' } as const

interface FileTableProps {
  files: LibraryFile[]
  order: Order
  onOrder: (order: Order) => void
  picking: Picking
  commands: FileCommands
}

export function FileTable({ files, order, onOrder, picking, commands }: FileTableProps): ReactElement {
  const { list, activeIndex, onFocus, onKeyDown } = useRowKeys(files.length)
  const pickable = files.filter(isPickable)
  const pickedCount = pickable.filter(picking.has).length
  const isAllPicked = pickedCount > 0 && pickedCount === pickable.length
  const direction = order.isDescending ? 'descending' : 'ascending'

  const sorter = (by: Order['by'], label: string): ReactElement => (
    <button type="button" onClick={() => onOrder({ by, isDescending: order.by === by && !order.isDescending })}>
      {label}
      {order.by === by && (order.isDescending ? <ArrowDown /> : <ArrowUp />)}
    </button>
  )
  const header = (): ReactElement => (
    <tr aria-rowindex={1}>
      <th data-column="pick">
        <input
          ref={(box) => {
            if (box) box.indeterminate = pickedCount > 0 && !isAllPicked
          }}
          type="checkbox"
          aria-label="Pick all the files listed"
          checked={isAllPicked}
          disabled={pickable.length === 0}
          onChange={() => picking.set(files, !isAllPicked)}
        />
      </th>
      <th data-column="file" aria-sort={order.by === 'title' || order.by === 'name' ? direction : undefined}>
        {sorter('title', 'Title')}
        {sorter('name', 'File name')}
      </th>
      {(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map((by) => (
        <th key={by} data-column={by} aria-sort={order.by === by ? direction : undefined}>
          {sorter(by, COLUMNS[by])}
        </th>
      ))}
      <th data-column="menu" aria-label="Actions" />
    </tr>
  )

  return (
    <TableVirtuoso
      ref={list}
      className={styles.scroller}
      data={files}
      context={files.length}
      components={PARTS}
      computeItemKey={(_index, file) => file.path}
      increaseViewportBy={300}
      fixedHeaderContent={header}
      itemContent={(index, file) => (
        <FileCells file={file} isActive={index === activeIndex} picking={picking} commands={commands} />
      )}
      onFocus={onFocus}
      onKeyDown={onKeyDown}
    />
  )
}

function Table({ context: count, ...props }: ComponentProps<'table'> & { context: number }): ReactElement {
  return <table {...props} className={styles.table} aria-label="Files" aria-rowcount={count + 1} />
}

function Row({ item, context: _count, ...props }: ItemProps<LibraryFile> & { context: number }): ReactElement {
  const isShown = useIsShown(item.path, 0)
  return <tr {...props} aria-rowindex={props['data-index'] + 2} aria-current={isShown} data-state={item.state} />
}

const PARTS = { Table, TableRow: Row }
