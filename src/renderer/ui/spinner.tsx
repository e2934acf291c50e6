import { LoaderCircle } from 'lucide-react'
import type { ReactElement } from 'react'
import styles from './spinner.module.css'

export function Spinner(): ReactElement {
  return <LoaderCircle className={styles.spinner} />
}
