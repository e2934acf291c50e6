import { type ReactElement, useEffect, useState } from 'react'
import { isStopped } from '@shared/run-view'
import { later } from '../app/later'
import { AskTurn } from '../ask/ask-turn'
import { HandoffsSoFar } from '../article/handoff-log'
import { FollowUps } from '../composer/follow-ups'
import { InspectButton } from '../inspector/inspect-button'
import { Drafts } from '../report/drafts'
import { useThreads } from '../threads/threads-store'
import { Failure, Loading } from '../ui/placeholder'
import { Question } from './question'
import styles from './run.module.css'
import { followRun, forgetRun, useRuns } from './runs-store'
import { StoppedNotice } from './stopped-notice'
import { Timeline } from './timeline'
import { Usage } from './usage'

const TableRun = later(async () => (await import('../table/table-run')).TableRun)

export interface RunProps {
  threadId: string
  runId: string
  latest: boolean
}

export function Run({ threadId, runId, latest }: RunProps): ReactElement {
  const run = useRuns((runs) => runs[runId])
  const isBuiltOn = useThreads(({ threads }) =>
    threads?.some((thread) => thread.threadId === threadId && thread.reportRunId === runId),
  )
  const [attempts, setAttempts] = useState(0)
  const [wantsSteps, setWantsSteps] = useState(false)
  useEffect(() => followRun(runId, wantsSteps), [runId, wantsSteps, attempts])
  useEffect(() => () => forgetRun(runId), [runId])

  if (run === undefined) return <Loading label="Loading the research" />
  if (run.state === 'failed') {
    const retry = (): void => setAttempts(attempts + 1)
    return <Failure title="This research could not be loaded" message={run.message} onRetry={retry} />
  }

  const { view, stepsLeftOut } = run
  const work = { threadId, runId, view, stepsLeftOut, onOpen: () => stepsLeftOut && setWantsSteps(true) }
  const stopped = isStopped(view.status) && <StoppedNotice runId={runId} view={view} resumable={latest} />
  if (view.task.kind === 'ask') {
    return (
      <div className={styles.turn}>
        <Question view={view} />
        <AskTurn {...work} />
        {stopped}
      </div>
    )
  }
  const meter = (
    <div className={styles.meter}>
      <Usage view={view} />
      <InspectButton runId={runId} revision={view.seq} />
    </div>
  )
  if (view.task.kind === 'table') {
    return (
      <div className={styles.run}>
        <Question view={view} />
        <TableRun {...work}>
          {meter}
          {stopped}
        </TableRun>
      </div>
    )
  }
  return (
    <div className={styles.run}>
      <Question view={view} />
      <Timeline {...work} />
      {meter}
      {stopped}
      <HandoffsSoFar view={view} />
      <Drafts runId={runId} view={view} />
      {isBuiltOn && <FollowUps threadId={threadId} />}
    </div>
  )
}
