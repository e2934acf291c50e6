import type { ReactElement, ReactNode } from 'react'
import styles from './prose.module.css'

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
              <th key={column} scope="col" dir="auto">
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
