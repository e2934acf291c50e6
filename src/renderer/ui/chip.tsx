import type { ReactElement, ReactNode } from 'react'
import styles from './chip.module.css'

interface ChipProps {
  isPressed: boolean
  onClick: () => void
  /** A `span` among them is set as a count. */
  children: ReactNode
}

/** A filter that is on or off. */
export function Chip({ isPressed, onClick, children }: ChipProps): ReactElement {
  return (
    <button type="button" className={styles.chip} aria-pressed={isPressed} onClick={onClick}>
      {children}
    </button>
  )
}
