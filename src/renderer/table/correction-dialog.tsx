import { useId, useState, type ReactElement } from 'react'
import { valuesOf } from '@shared/table/columns'
import type { Row, Table } from '@shared/table/view'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Dialog, DialogForm } from '../ui/dialog'
import { Field } from '../ui/field'
import { titleOf } from './arrange'
import styles from './table.module.css'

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
