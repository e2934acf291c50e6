import { BookOpen, Check, CircleDashed, FileX, PenLine, TriangleAlert, Undo2 } from 'lucide-react'
import { memo, useId, useState, type ReactElement } from 'react'
import { locatorOf, standingOf } from '@shared/report/reading'
import { valuesOf } from '@shared/table/columns'
import {
  CELL_STATES,
  citationsIn,
  isDoubtful,
  isOutdated,
  remarkOn,
  standingOfCell,
  textOfCell,
  type Cell,
  type Row,
  type Table,
} from '@shared/table/view'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { CitedWords } from '../report/citations/cited-words'
import { VerdictNote } from '../report/citations/labels'
import { IconButton } from '../ui/button'
import { Dialog, DialogForm } from '../ui/dialog'
import { Field } from '../ui/field'
import { titleOf } from './arrange'
import gridStyles from './grid.module.css'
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
          {cell?.value !== quotes[0]?.quote || cell?.state !== 'passage' ? (
            <strong dir="auto">{cell ? textOfCell(cell) : titleOf(row)}</strong>
          ) : null}
          {cell?.state === 'answered' ? (
            <VerdictNote sentence={{ ...cell, spans: [], citations: [] }} />
          ) : (
            <p dir="auto">
              {cell ? (remarkOn(cell) ?? CELL_STATES[cell.state].meaning) : (row.unread?.reason ?? row.source)}
            </p>
          )}
        </div>
        <div>
          {citationsIn(row, quotes).map((quote) => (
            <blockquote key={quote.start} dir="auto">
              <CitedWords citation={quote} /> <small>{locatorOf(quote)}</small>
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

interface CorrectionDialogProps {
  runId: string
  table: Table
  row: Row
  /** Among the table's columns. */
  column: number
  onClose: () => void
}

export function CorrectionDialog({ runId, table, row, column, onClose }: CorrectionDialogProps): ReactElement {
  const [asked, cell] = [table.columns[column]!, row.cells[column]!]
  const [value, setValue] = useState((cell.state !== 'passage' && cell.value) || '')
  const { attempt, error } = useAction()
  const group = useId()
  const { question } = asked
  const values = valuesOf(asked)

  async function save(): Promise<void> {
    await call('correctCell', { runId, source: row.source, question, value })
    onClose()
  }

  return (
    <Dialog title="Correct the cell" size="small" onClose={onClose}>
      <DialogForm submitLabel="Save" error={error} onSubmit={() => attempt(save)}>
        <p className={styles.subject} dir="auto">
          {titleOf(row)}
        </p>
        {values ? (
          <fieldset className={styles.values}>
            <legend dir="auto">{question}</legend>
            {[...values, ''].map((each) => (
              <label key={each}>
                <input type="radio" name={group} checked={each === value} onChange={() => setValue(each)} />
                <bdi>{each || 'Not reported'}</bdi>
              </label>
            ))}
          </fieldset>
        ) : (
          <Field
            label={question}
            hint="Leave it empty for “Not reported”."
            dir="auto"
            value={value}
            onChange={setValue}
          />
        )}
      </DialogForm>
    </Dialog>
  )
}

export function DocumentName({ row }: { row: Row }): ReactElement {
  const title = titleOf(row)
  return (
    <div className={gridStyles.document}>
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
      <p className={gridStyles.passage} dir="auto">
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
      className={gridStyles.cell}
      data-state={state}
      data-verdict={standingOf(cell)}
      data-outdated={isOutdated(cell)}
      data-empty={value === null}
    >
      <p className={gridStyles.value}>
        {state === 'unreadable' && <FileX />}
        <span dir="auto">{textOfCell(cell)}</span>
        {(verdict !== null || state === 'corrected') && (
          <em role="img" aria-label={standingOfCell(cell)}>
            <Icon />
            {!isPlain && (state === 'corrected' ? 'yours' : standingOf(cell))}
          </em>
        )}
      </p>
      <p className={gridStyles.evidence} dir="auto">
        {page}
        {quote ? <q>{quote.quote}</q> : state !== 'not-reported' && remarkOn(cell)}
      </p>
    </div>
  )
})
