import { Hourglass } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import { describeSilence } from '@shared/contract/model-words'
import type { Silence } from '@shared/runs/events'
import { KINDS } from '@shared/runs/tasks'
import { isStopped } from '@shared/runs/view'
import { Failure, Loading } from '../ui/placeholder'
import { BODIES } from './bodies'
import { Question } from './question'
import { ReportRun } from './report-run'
import styles from './run.module.css'
import { followRun, forgetRun, useRuns } from './runs-store'
import { StoppedNotice } from './stopped-notice'

export interface RunProps {
  threadId: string
  runId: string
  latest: boolean
}

export function Run({ threadId, runId, latest }: RunProps): ReactElement {
  const run = useRuns((runs) => runs[runId])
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
  const stopped = isStopped(view.status) ? (
    <StoppedNotice runId={runId} view={view} resumable={latest} />
  ) : (
    view.silence && <SilenceNote silence={view.silence} />
  )
  const Body = BODIES[view.task.kind] ?? ReportRun
  return (
    <div className={KINDS[view.task.kind].isTurn ? styles.turn : styles.run}>
      <Question view={view} />
      <Body {...work} stopped={stopped} />
    </div>
  )
}

/** A timer, not a status, so that a screen reader does not read it out each second. */
function SilenceNote({ silence }: { silence: Silence }): ReactElement {
  return (
    <p className={styles.silence} role="timer">
      <Hourglass />
      {describeSilence(silence)}
    </p>
  )
}
