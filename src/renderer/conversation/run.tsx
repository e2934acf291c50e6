import { Hourglass } from 'lucide-react'
import { memo, useEffect, useRef, useState, type ComponentType, type ReactElement } from 'react'
import { describeSilence } from '@shared/contract/model-words'
import { countOf } from '@shared/format/words'
import type { Silence } from '@shared/runs/events'
import { KINDS, type RunKind } from '@shared/runs/tasks'
import { isStopped, type RunView } from '@shared/runs/view'
import { later } from '../app/later'
import { HandoffsSoFar } from '../article/presentation'
import { AskTurn } from '../ask/ask-turn'
import { FollowUps } from '../composer/follow-ups'
import { intentBehind, INTENTS } from '../composer/intents'
import { describeScope } from '../composer/menus'
import { FilesChip, PickChip } from '../composer/sources'
import { Drafts } from '../report/drafts'
import { useThreads } from '../threads/threads-store'
import { PathChip } from '../ui/chip'
import { useNear } from '../ui/hooks'
import { Failure, Loading } from '../ui/placeholder'
import { useSample } from '../welcome/sample'
import { Meter } from './meter'
import styles from './run.module.css'
import { followRun, forgetRun, useRuns } from './runs-store'
import { StoppedNotice } from './stopped-notice'
import threadPageStyles from './thread-page.module.css'
import { Timeline, type BodyProps } from './timeline/timeline'

/** What follows the question, for each kind that does not show as steps and a report. */
const BODIES: Partial<Record<RunKind, ComponentType<BodyProps>>> = {
  ask: AskTurn,
  table: later(async () => (await import('../table/table-run')).TableRun),
}

interface RunProps {
  threadId: string
  runId: string
  latest: boolean
}

function Run({ threadId, runId, latest }: RunProps): ReactElement {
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
    <div ref={slot} className={threadPageStyles.slot} data-run={run.runId} data-loaded={isLoaded} data-short={isShort}>
      {(isDrawn || isEager) && <Run {...run} />}
    </div>
  )
})

const MAX_CHIPS = 3

function Question({ view }: { view: RunView }): ReactElement {
  const { question, task, folder, picked, files, report } = view
  // A Quotes only report takes the question as its title, and once is enough.
  const isTitle = !KINDS[task.kind].isTurn && report?.title === question
  const rules = INTENTS[intentBehind(task)]
  const request = [rules.label, rules.describe?.(task), describeScope(rules, view)]
  const sample = useSample()
  const isSample = sample.state === 'ready' && sample.value.folder === folder
  return (
    <div className={styles.question} data-bare={isTitle}>
      {!isTitle && <p dir="auto">{question}</p>}
      <ul aria-label="Sources of the question">
        {folder !== null && <PathChip path={folder} kind="folder" name={isSample ? 'Fictional sample' : undefined} />}
        {picked !== null && <PickChip picked={picked} />}
        {files.length > MAX_CHIPS ? (
          <FilesChip paths={files} name={countOf(files.length, 'file')} />
        ) : (
          files.map((path) => <PathChip key={path} path={path} kind="file" />)
        )}
        <li className={styles.scope}>{request.filter(Boolean).join(' · ')}</li>
      </ul>
    </div>
  )
}

function ReportRun({ stopped, ...work }: BodyProps): ReactElement {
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
