import type { ReactElement, ReactNode } from 'react'
import { LinkButton } from '../ui/button'
import { Field } from '../ui/field'
import { Notice } from '../ui/notice'
import { useDraft } from './form'
import styles from './settings.module.css'

interface KeyFieldProps {
  label: string
  /** Shown while no saved key is being kept. */
  hint: string
  isSaved: boolean
  /** Undefined keeps the saved key; empty removes it. */
  typed: string | undefined
  onChange: (typed: string | undefined) => void
}

/** Write-only: a saved key never comes back to the window. */
export function KeyField({ label, hint, isSaved, typed, onChange }: KeyFieldProps): ReactElement {
  const keepsKey = isSaved && typed === undefined
  const savedHint = (
    <>
      A key is saved. <LinkButton onClick={() => onChange('')}>Remove it</LinkButton>
    </>
  )
  return (
    <Field
      label={label}
      type="password"
      placeholder={keepsKey ? 'Type to replace the saved key' : undefined}
      hint={keepsKey ? savedHint : hint}
      value={typed ?? ''}
      onChange={(value) => onChange(value === '' ? undefined : value)}
    />
  )
}

/** `variable` is the other way to give the key, where there is one. */
export function KeyringWarning({ variable }: { variable: string | null }): ReactElement {
  return (
    <Notice tone="warning">
      This system has no keyring, so keys are saved unencrypted, guarded only by file permissions.
      {variable !== null && ` To avoid that, set ${variable} instead.`}
    </Notice>
  )
}

interface SectionProps {
  title: string
  lead: string
  /** Stands beside the title. */
  control?: ReactNode
  children?: ReactNode
}

export function Section({ title, lead, control, children }: SectionProps): ReactElement {
  return (
    <section className={styles.section}>
      <header>
        <div>
          <h3>{title}</h3>
          <p>{lead}</p>
        </div>
        {control}
      </header>
      {children}
    </section>
  )
}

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

/** Null for an empty field. What is not plainly a number is NaN, which saving refuses: a cap is never guessed at. */
export function amountOf(typed: string): number | null {
  const text = typed.trim()
  if (text === '') return null
  const digits = /^\$?([1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?|\d+\.?\d*|\.\d+)$/.exec(text)?.[1]
  return Number(digits?.replaceAll(',', ''))
}
