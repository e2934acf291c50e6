import type { ReactElement } from 'react'
import { HandoffsSoFar } from '../article/handoff-log'
import { FollowUps } from '../composer/follow-ups'
import { Drafts } from '../report/drafts'
import { useThreads } from '../threads/threads-store'
import type { BodyProps } from './bodies'
import { Meter } from './meter'
import { Timeline } from './timeline/timeline'

export function ReportRun({ stopped, ...work }: BodyProps): ReactElement {
  const { threadId, runId, view } = work
  const isBuiltOn = useThreads(({ threads }) =>
    threads?.some((thread) => thread.threadId === threadId && thread.reportRunId === runId),
  )
  return (
    <>
      <Timeline {...work} />
      <Meter runId={runId} view={view} />
      {stopped}
      <HandoffsSoFar view={view} />
      <Drafts runId={runId} view={view} />
      {isBuiltOn && <FollowUps threadId={threadId} />}
    </>
  )
}
