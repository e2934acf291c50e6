import { BookOpen, PenLine, Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { locatorOf } from '@shared/report/reading'
import { CELL_STATES, remarkOn, textOfCell, type Cell, type Row } from '@shared/table/view'
import { VerdictNote } from '../report/citations/labels'
import { IconButton } from '../ui/button'
import { titleOf } from './arrange'
import styles from './table.module.css'

interface CellDetailProps {
  row: Row
  /** None in the document's own column. */
  cell: Cell | undefined
  onOpen: () => void
  onCorrect: () => void
  onRestore: () => void
}

/** The active cell in full, since the grid cuts it short. */
export function CellDetail({ row, cell, onOpen, onCorrect, onRestore }: CellDetailProps): ReactElement {
  const { quotes = [] } = cell?.original ?? cell ?? {}
  return (
    <div className={styles.detail} role="group" aria-label="Selected cell">
      <div className={styles.reading} tabIndex={0}>
        <div>
          {cell?.state !== 'passage' && <strong dir="auto">{cell ? textOfCell(cell) : titleOf(row)}</strong>}
          {cell?.state === 'answered' ? (
            <VerdictNote sentence={{ ...cell, spans: [], citations: [] }} />
          ) : (
            <p dir="auto">
              {cell ? (remarkOn(cell) ?? CELL_STATES[cell.state].meaning) : (row.unread?.reason ?? row.source)}
            </p>
          )}
        </div>
        <div>
          {quotes.map((quote) => (
            <blockquote key={quote.start} dir="auto">
              {quote.quote} <small>{locatorOf(quote)}</small>
            </blockquote>
          ))}
        </div>
      </div>
      {cell?.state === 'corrected' && (
        <IconButton icon={Undo2} label="Undo your correction" shortcut="U" onClick={onRestore} />
      )}
      {cell && <IconButton icon={PenLine} label="Correct" shortcut="E" onClick={onCorrect} />}
      {row.document && <IconButton icon={BookOpen} label="Open the source" shortcut="Enter" onClick={onOpen} />}
    </div>
  )
}
