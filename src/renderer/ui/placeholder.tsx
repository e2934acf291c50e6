import { CircleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { Button } from './button'
import styles from './placeholder.module.css'
import { Spinner } from './spinner'

export function Empty({ children }: { children: ReactNode }): ReactElement {
  return <p className={styles.placeholder}>{children}</p>
}

export function Loading({ label }: { label: string }): ReactElement {
  return (
    <output className={styles.loading}>
      <Spinner />
      {label}
    </output>
  )
}

interface FailureProps {
  title: string
  message: string
  onRetry?: () => void
}

export function Failure({ title, message, onRetry }: FailureProps): ReactElement {
  return (
    <div className={styles.placeholder} role="alert">
      <CircleAlert />
      <strong>{title}</strong>
      <p>{message}</p>
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
    </div>
  )
}
