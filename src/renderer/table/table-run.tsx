import { type ReactElement, useDeferredValue, useMemo } from 'react'
import { countSteps } from '@shared/run-outline'
import { tableOf } from '@shared/table/view'
import { countOf } from '@shared/words'
import type { BodyProps } from '../conversation/bodies'
import { Meter } from '../conversation/meter'
import { Steps } from '../conversation/timeline'
import { useThreads } from '../threads/threads-store'
import { Disclosure } from '../ui/disclosure'
import { TableView } from './table-view'
import styles from './table.module.css'

/** A table's steps, then the grid. Only the thread's latest table has one: it holds all the others. */
export function TableRun({ stopped, ...work }: BodyProps): ReactElement {
  const { threadId, runId, view, stepsLeftOut, onOpen } = work
  const log = useDeferredValue(view.table)
  const table = useMemo(() => tableOf(log), [log])
  const isTakenOver = useThreads(({ threads }) => {
    const latest = threads?.find((thread) => thread.threadId === threadId)?.tableRunId ?? runId
    return latest !== runId && view.status !== 'running'
  })
  const { total } = stepsLeftOut ?? countSteps(view.timeline)
  return (
    <>
      {table ? (
        <Disclosure summary={`How this was filled · ${countOf(total, 'step')}`} onOpen={onOpen}>
          <Steps {...work} />
        </Disclosure>
      ) : (
        <Steps {...work} />
      )}
      <Meter runId={runId} view={view} />
      {stopped}
      {table && isTakenOver && <p className={styles.takenOver}>This table goes on below.</p>}
      {table && !isTakenOver && <TableView threadId={threadId} runId={runId} table={table} status={view.status} />}
    </>
  )
}
