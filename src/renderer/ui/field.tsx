import { type ComponentProps, type ReactElement, type ReactNode, useId } from 'react'
import styles from './field.module.css'

interface FieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string
  hint?: ReactNode
  onChange: (value: string) => void
}

export function Field({ label, hint, onChange, ...rest }: FieldProps): ReactElement {
  const id = useId()
  const hintId = useId()
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        aria-describedby={hint ? hintId : undefined}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
      {hint && <p id={hintId}>{hint}</p>}
    </div>
  )
}
