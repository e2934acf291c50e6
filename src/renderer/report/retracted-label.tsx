import { Ban } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeRetraction, type Retraction } from '@shared/retraction'
import styles from './citations/citation-button.module.css'

export function RetractedLabel({ retraction }: { retraction: Retraction }): ReactElement {
  return (
    <span className={styles.retracted}>
      <Ban aria-hidden />
      {describeRetraction(retraction)}
    </span>
  )
}
