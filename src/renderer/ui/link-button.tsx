import type { ReactElement, ReactNode } from 'react'
import styles from './link-button.module.css'

/** An action within a sentence. */
export function LinkButton({ onClick, children }: { onClick: () => void; children: ReactNode }): ReactElement {
  return (
    <button type="button" className={styles.link} onClick={onClick}>
      {children}
    </button>
  )
}
