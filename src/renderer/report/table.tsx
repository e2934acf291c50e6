import type { ReactElement, ReactNode } from 'react'
import styles from './body/prose.module.css'

const MOST_HEADER_LINES = 3
const WIDEST_HEADER_CH = 22

interface TableProps<Cell> {
  header: string[]
  rows: Cell[][]
  renderCell: (cell: Cell) => ReactNode
}

export function Table<Cell>({ header, rows, renderCell }: TableProps<Cell>): ReactElement {
  return (
    <div className={styles.table} data-wide>
      <table>
        <thead>
          <tr>
            {header.map((text, column) => (
              <th key={column} scope="col" dir="auto" style={{ minWidth: widthFor(text) }}>
                {text}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} dir="auto">
                  {renderCell(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

/** A long label set a word to a line makes the whole header tall, even where it is scrolled out of sight. */
function widthFor(label: string): string {
  return `${Math.min(WIDEST_HEADER_CH, label.length / MOST_HEADER_LINES)}ch`
}
