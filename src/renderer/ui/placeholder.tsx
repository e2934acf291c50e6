import { CircleAlert, type LucideIcon } from 'lucide-react'
import { useEffect, useState, type ReactElement, type ReactNode } from 'react'
import { Button } from './button'
import styles from './placeholder.module.css'
import { Spinner } from './progress'

export function Empty({ children }: { children: ReactNode }): ReactElement {
  return <p className={styles.placeholder}>{children}</p>
}

interface VacancyProps {
  icon: LucideIcon
  title: string
  message: string
  /** What can be done about it. */
  children?: ReactNode
}

/** An empty place that says why it is empty. */
export function Vacancy({ icon: Icon, title, message, children }: VacancyProps): ReactElement {
  return (
    <div className={styles.vacancy}>
      <Icon />
      <strong>{title}</strong>
      <p>{message}</p>
      {children && <div>{children}</div>}
    </div>
  )
}

const QUICK_LOAD_MS = 300

/** Appears late, so that a quick load shows no flash, and draws no frames for a spinner. */
export function Loading({ label }: { label: string }): ReactElement {
  const [isSlow, setSlow] = useState(false)
  useEffect(() => {
    const timer = setTimeout(setSlow, QUICK_LOAD_MS, true)
    return () => clearTimeout(timer)
  }, [])
  return (
    <output className={styles.loading} data-slow={isSlow}>
      {isSlow && <Spinner />}
      {label}
    </output>
  )
}

interface FailureProps {
  title: string
  message: string
  onRetry?: () => void
  onClose?: () => void
}

export function Failure({ title, message, onRetry, onClose }: FailureProps): ReactElement {
  return (
    <div className={styles.placeholder} role="alert">
      <CircleAlert />
      <strong>{title}</strong>
      <p>{message}</p>
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
      {onClose && (
        <Button variant="quiet" onClick={onClose}>
          Close
        </Button>
      )}
    </div>
  )
}
