import { Switch as Primitive } from 'radix-ui'
import type { ReactElement } from 'react'
import styles from './switch.module.css'

interface SwitchProps {
  label: string
  isOn: boolean
  disabled?: boolean
  onChange: (isOn: boolean) => void
}

export function Switch({ label, isOn, disabled, onChange }: SwitchProps): ReactElement {
  return (
    <Primitive.Root
      className={styles.switch}
      aria-label={label}
      checked={isOn}
      disabled={disabled}
      onCheckedChange={onChange}
    >
      <Primitive.Thumb />
    </Primitive.Root>
  )
}
