import type { ReactElement } from 'react'
import type { Snapshot } from '@shared/document/snapshot'
import { countOf } from '@shared/format/words'
import type { Query } from '@shared/report/schema'
import { overlaps } from './source-rows'
import styles from './source-text.module.css'
import { TableView } from './table-view'

/** A cited query, its result, and the rows that it comes from. */
export function QueryView({ query, snapshot }: { query: Query; snapshot: Snapshot }): ReactElement {
  const { sql, columns, rows, rowCount, unit, used, usedCount } = query
  const starts = new Set(used.map(({ start }) => start))
  const behind = snapshot.blocks.filter(({ start }) => starts.has(start))
  const table = snapshot.tables.find((one) => used.some((row) => overlaps(one, row)))
  const outOf = (shown: number, all: number): string =>
    `${shown < all ? `first ${shown} of ` : ''}${countOf(all, 'row')}`
  return (
    <section className={`${styles.cited} ${styles.query}`} aria-label="Query" tabIndex={0}>
      <h3>Query</h3>
      <pre>{sql}</pre>
      <h3>
        Result <small>{[outOf(rows.length, rowCount), unit].filter(Boolean).join(' · ')}</small>
      </h3>
      <table className={styles.table}>
        <thead>
          <tr>
            {columns.map((name, column) => (
              <th key={column} colSpan={1} dir="auto" data-figure={typeof rows[0]?.[column] === 'number'}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((value, column) => (
                <td key={column} dir="auto" data-figure={typeof value === 'number'}>
                  {value}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {table && (
        <>
          <h3>
            Rows behind it <small>{outOf(used.length, usedCount ?? 0)}</small>
          </h3>
          <TableView
            table={table}
            rows={behind}
            marking={{ text: snapshot.text, passage: { start: 0, end: 0 }, matches: [] }}
            format={snapshot.format}
          />
        </>
      )}
    </section>
  )
}
