import type { ReactElement } from 'react'
import { InspectButton } from '../inspector/inspect-button'
import styles from './run.module.css'
import type { TimelineProps } from './timeline/timeline'
import { Usage } from './usage'

export function Meter({ runId, view }: Pick<TimelineProps, 'runId' | 'view'>): ReactElement {
  return (
    <div className={styles.meter}>
      <Usage view={view} />
      <InspectButton runId={runId} revision={view.seq} />
    </div>
  )
}
