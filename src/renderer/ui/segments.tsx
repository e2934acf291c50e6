import { RadioGroup } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import styles from './segments.module.css'

interface SegmentsProps<Value> {
  label: string
  options: [value: Value, label: ReactNode][]
  value: Value
  onChange: (value: Value) => void
}

/** One of a few choices, side by side. */
export function Segments<Value extends string>({
  label,
  options,
  value,
  onChange,
}: SegmentsProps<Value>): ReactElement {
  return (
    <RadioGroup.Root
      className={styles.segments}
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange(chosen as Value)}
    >
      {options.map(([each, name]) => (
        <RadioGroup.Item key={each} value={each}>
          {name}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  )
}
