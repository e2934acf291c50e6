import type { ReactElement } from 'react'
import { amountOf } from './amount'
import { useDraft } from './draft-store'
import styles from './settings.module.css'

interface AmountInputProps {
  /** No two fields of Settings may share one. */
  label: string
  placeholder?: string
  value: number | null
  onChange: (amount: number | null) => void
}

/** Shows the text as it was typed, until something else changes the value. */
export function AmountInput({ label, placeholder, value, onChange }: AmountInputProps): ReactElement {
  const typed = useDraft(({ amounts }) => amounts[label])
  const isCurrent = typed !== undefined && Object.is(amountOf(typed), value)
  return (
    <input
      className={styles.number}
      aria-label={label}
      aria-invalid={Number.isNaN(value)}
      inputMode="decimal"
      placeholder={Number.isNaN(value) ? 'Needed' : placeholder}
      value={isCurrent ? typed : value === null || Number.isNaN(value) ? '' : value}
      onChange={({ target }) => {
        useDraft.setState(({ amounts }) => ({ amounts: { ...amounts, [label]: target.value } }))
        onChange(amountOf(target.value))
      }}
    />
  )
}
