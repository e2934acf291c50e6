import type { ReactElement, ReactNode } from 'react'
import { countOf } from '@shared/format/words'
import { countSteps, type StepCount } from '@shared/runs/fold'
import { KINDS } from '@shared/runs/tasks'
import { openPromptOf, type RunView } from '@shared/runs/view'
import { later } from '../../app/later'
import { Disclosure } from '../../ui/disclosure'
import { Loading } from '../../ui/placeholder'
import { Spinner } from '../../ui/progress'
import styles from '../timeline.module.css'
import { groupTimeline, startOfLiveWork, type TimelineGroup } from './group-timeline'
import { PastPrompt, UserRow } from './past-prompt'
import { BriefCard, ClarifyCard, ToolCard } from './prompt-cards'
import { Lanes, StepRow } from './steps'

const ColumnsCard = later(async () => (await import('../../table/columns-card')).ColumnsCard)

export interface TimelineProps {
  threadId: string
  runId: string
  view: RunView
  /** Not null while the view lacks its steps, which `onOpen` asks for. */
  stepsLeftOut: StepCount | null
  onOpen: () => void
}

/** What happened between the question and the report. Once there is something to read, only live work stays out. */
export function Timeline(props: TimelineProps): ReactElement {
  const { view } = props
  if (!view.report && !view.draft && view.drafts.length === 0) return <Steps {...props} />
  const liveWork = view.status === 'running' && !view.report && <Steps {...props} isLiveOnly />
  return <FoldedSteps {...props} whileClosed={liveWork} />
}

export function FoldedSteps({ whileClosed, ...props }: TimelineProps & { whileClosed?: ReactNode }): ReactElement {
  const { view, stepsLeftOut, onOpen } = props
  const summary = summarise(view, stepsLeftOut ?? countSteps(view.timeline))
  return (
    <Disclosure summary={summary} whileClosed={whileClosed} onOpen={onOpen}>
      <Steps {...props} />
    </Disclosure>
  )
}

export function Steps({
  threadId,
  runId,
  view,
  stepsLeftOut,
  isLiveOnly,
}: TimelineProps & { isLiveOnly?: true }): ReactElement {
  if (stepsLeftOut) return <Loading label="Loading the steps" />
  const openPrompt = openPromptOf(view)
  const running = view.status === 'running'

  // Groups are only ever added at the end, so the index is a stable key.
  function render(group: TimelineGroup, index: number): ReactElement {
    if (group.type === 'step') return <StepRow key={index} tree={group} live={running} />
    if (group.type === 'round') return <Lanes key={index} lanes={group.lanes} live={running} />
    if (group.type === 'steering') return <UserRow key={index} words={`Said “${group.text}”`} />
    const { prompt } = group
    if (prompt !== openPrompt) return <PastPrompt key={index} runId={runId} entry={group} />
    return (
      <li key={index} className={styles.prompt}>
        {prompt.kind === 'clarify' && <ClarifyCard runId={runId} prompt={prompt} />}
        {prompt.kind === 'brief' && <BriefCard threadId={threadId} runId={runId} prompt={prompt} />}
        {prompt.kind === 'columns' && <ColumnsCard threadId={threadId} runId={runId} prompt={prompt} />}
        {prompt.kind === 'tool' && <ToolCard runId={runId} prompt={prompt} />}
      </li>
    )
  }

  const groups = groupTimeline(view.timeline, KINDS[view.task.kind].isTurn)
  const rows = groups.map(render)
  if (isLiveOnly) {
    return (
      <ol className={styles.timeline} aria-label="Under way" data-reading-start>
        {rows.slice(startOfLiveWork(groups))}
      </ol>
    )
  }
  return (
    <ol className={styles.timeline} aria-label="Steps">
      {rows}
      {running && rows.length === 0 && (
        <li className={styles.starting}>
          <Spinner />
          Starting
        </li>
      )}
    </ol>
  )
}

function summarise({ task }: RunView, { total, failed }: StepCount): string {
  return `How this was ${KINDS[task.kind].worked} · ${countOf(total, 'step')}${failed > 0 ? `, ${failed} failed` : ''}`
}

export interface BodyProps extends TimelineProps {
  /** The notice of a run that has stopped short. */
  stopped: ReactNode
}
