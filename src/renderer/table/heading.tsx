import { ArrowDown, ArrowUp, ListFilter } from 'lucide-react'
import type { ReactElement } from 'react'
import { type Table, textOfCell } from '@shared/table/view'
import { Button } from '../ui/button'
import { Menu } from '../ui/menu'
import type { Arrangement } from './arrange'
import styles from './grid.module.css'

interface HeadingProps {
  table: Table
  /** 0 is the document. */
  column: number
  arrangement: Arrangement
  onArrange: (arrangement: Arrangement) => void
}

/** A click sorts, a second turns the order round, and a third lifts it. A column of few values can be kept to one. */
export function Heading({ table, column, arrangement, onArrange }: HeadingProps): ReactElement {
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
