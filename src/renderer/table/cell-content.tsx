import { Check, CircleDashed, FileX, PenLine, TriangleAlert } from 'lucide-react'
import { memo, type ReactElement } from 'react'
import { locatorOf } from '@shared/report/reading'
import { isDoubtful, isOutdated, remarkOn, standingOfCell, textOfCell, type Cell, type Row } from '@shared/table/view'
import { titleOf } from './arrange'
import styles from './grid.module.css'

export function DocumentName({ row }: { row: Row }): ReactElement {
  const title = titleOf(row)
  return (
    <div className={styles.document}>
      <strong dir="auto">{title}</strong>
      {title !== row.name && <small dir="auto">{row.name}</small>}
    </div>
  )
}

/** The value and its verdict, over the quote or the reason that there is none. A passage is its own quote. */
export const CellContent = memo(function CellContent({ cell }: { cell: Cell }): ReactElement {
  const { state, value, verdict } = cell
  const [quote] = cell.quotes
  const page = quote?.page != null && <b>{locatorOf(quote)} </b>
  if (state === 'passage') {
    return (
      <p className={styles.passage} dir="auto">
        {page}
        {value}
      </p>
    )
  }
  const Icon = isDoubtful(cell)
    ? TriangleAlert
    : state === 'corrected'
      ? PenLine
      : verdict === 'unchecked'
        ? CircleDashed
        : Check
  const isPlain = verdict === 'supported' || verdict === 'quoted'
  return (
    <div
      className={styles.cell}
      data-state={state}
      data-verdict={verdict}
      data-outdated={isOutdated(cell)}
      data-empty={value === null}
    >
      <p className={styles.value}>
        {state === 'unreadable' && <FileX />}
        <span dir="auto">{textOfCell(cell)}</span>
        {(verdict !== null || state === 'corrected') && (
          <em role="img" aria-label={standingOfCell(cell)}>
            <Icon />
            {!isPlain && (state === 'corrected' ? 'yours' : verdict)}
          </em>
        )}
      </p>
      <p className={styles.grounds} dir="auto">
        {page}
        {quote ? <q>{quote.quote}</q> : state !== 'not-reported' && remarkOn(cell)}
      </p>
    </div>
  )
})
