import { LoaderCircle } from 'lucide-react'
import type { ReactElement } from 'react'
import styles from './progress-bar.module.css'
import spinnerStyles from './spinner.module.css'

interface ProgressBarProps {
  label: string
  done: number
  total: number
  isPaused?: boolean
}

/** A parent may set `--progress-width` and `--progress-colour`. */
export function ProgressBar({ label, done, total, isPaused = false }: ProgressBarProps): ReactElement {
  return <progress className={styles.bar} aria-label={label} data-paused={isPaused} value={done} max={total || 1} />
}

export function Spinner(): ReactElement {
  return <LoaderCircle className={spinnerStyles.spinner} />
}
