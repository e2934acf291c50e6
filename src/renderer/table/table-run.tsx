import { useDeferredValue, useMemo, type ReactElement } from 'react'
import { tableOf } from '@shared/table/view'
import { Meter } from '../conversation/meter'
import { FoldedSteps, Steps, type BodyProps } from '../conversation/timeline/timeline'
import { useThreads } from '../threads/threads-store'
import { TableView } from './table-view'
import styles from './table.module.css'

/** A table's steps, then the grid. Only the thread's latest table has one: it holds all the others. */
export function TableRun({ stopped, ...work }: BodyProps): ReactElement {
  const { threadId, runId, view } = work
  const log = useDeferredValue(view.table)
  const table = useMemo(() => tableOf(log), [log])
  const isTakenOver = useThreads(({ threads }) => {
    const latest = threads?.find((thread) => thread.threadId === threadId)?.tableRunId ?? runId
    return latest !== runId && view.status !== 'running'
  })
  return (
    <>
      {table ? <FoldedSteps {...work} /> : <Steps {...work} />}
      <Meter runId={runId} view={view} />
      {stopped}
      {table && isTakenOver && <p className={styles.takenOver}>This table goes on below.</p>}
      {table && !isTakenOver && <TableView threadId={threadId} runId={runId} table={table} status={view.status} />}
    </>
  )
}
