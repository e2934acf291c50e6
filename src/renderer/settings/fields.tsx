import type { ReactElement } from 'react'
import { Field } from '../ui/field'
import { LinkButton } from '../ui/link-button'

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
