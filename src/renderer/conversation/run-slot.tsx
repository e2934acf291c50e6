import { memo, useRef, useState, type ReactElement } from 'react'
import { useNear } from '../ui/hooks'
import { Run, type RunProps } from './run'
import { useRuns } from './runs-store'
import styles from './thread-page.module.css'

interface RunSlotProps extends RunProps {
  isEager: boolean
  /** An answer takes far less room than a report. */
  isShort: boolean
}

/** Keeps room for a run, and draws it once the reader comes near, so that a long thread opens as fast as a short one. */
export const RunSlot = memo(function RunSlot({ isEager, isShort, ...run }: RunSlotProps): ReactElement {
  const slot = useRef<HTMLDivElement>(null)
  const [isDrawn, setIsDrawn] = useState(isEager)
  const isLoaded = useRuns((runs) => run.runId in runs)
  useNear(slot, () => setIsDrawn(true))
  return (
    <div ref={slot} className={styles.slot} data-run={run.runId} data-loaded={isLoaded} data-short={isShort}>
      {(isDrawn || isEager) && <Run {...run} />}
    </div>
  )
})
