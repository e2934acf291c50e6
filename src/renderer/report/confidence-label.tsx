import type { ReactElement } from 'react'
import { describeConfidence } from '@shared/report/reading'
import type { Confidence } from '@shared/report/schema'
import styles from './body/prose.module.css'

export function ConfidenceLabel({ confidence }: { confidence: Confidence }): ReactElement {
  return (
    <p className={styles.confidence} data-level={confidence.level}>
      <svg viewBox="0 0 11 10" aria-hidden>
        <rect y="6" width="3" height="4" rx="1" />
        <rect x="4" y="3" width="3" height="7" rx="1" />
        <rect x="8" width="3" height="10" rx="1" />
      </svg>
      {describeConfidence(confidence)}
    </p>
  )
}
