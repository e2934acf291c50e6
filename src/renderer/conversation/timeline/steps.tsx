import {
  Check,
  CircleAlert,
  Compass,
  Dot,
  FileSearch,
  Globe,
  ListChecks,
  PenLine,
  Scale,
  Scissors,
  Tags,
  type LucideIcon,
} from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { countOf } from '@shared/format/words'
import type { Agent, Step } from '@shared/runs/events'
import type { StepEntry } from '@shared/runs/view'
import { ProgressBar, Spinner } from '../../ui/progress'
import timeline from '../timeline.module.css'
import type { StepTree } from './group-timeline'
import styles from './lanes.module.css'

/** One round's researchers, side by side where there is room. */
export function Lanes({ lanes, live }: { lanes: StepTree[]; live: boolean }): ReactElement {
  return (
    <li>
      <ul className={styles.lanes} aria-label="Researchers">
        {lanes.map((lane) => (
          <Lane key={lane.step.id} lane={lane} live={live} />
        ))}
      </ul>
    </li>
  )
}

function Lane({ lane, live }: { lane: StepTree; live: boolean }): ReactElement {
  const { step } = lane
  const underWay = live && step.state === 'running'
  return (
    <li className={styles.lane} data-agent={step.agent} aria-label={step.label} aria-busy={underWay}>
      <div className={styles.heading}>
        <AgentBadge agent={step.agent} />
        <AgentName agent={step.agent} />
        <StepOutcome state={step.state} live={live} />
      </div>
      <p className={styles.topic} dir="auto">
        {step.label}
      </p>
      <StepBody tree={lane} underWay={underWay} />
    </li>
  )
}

/** `live` is false once the run has stopped, when a step that never ended is no longer under way. */
export function StepRow({ tree, live }: { tree: StepTree; live: boolean }): ReactElement {
  const { step } = tree
  const underWay = live && step.state === 'running'
  return (
    <li className={timeline.step} data-agent={step.agent} aria-busy={underWay}>
      <AgentBadge agent={step.agent} />
      <div>
        <p>
          <AgentName agent={step.agent} /> {step.label}
        </p>
        <StepBody tree={tree} underWay={underWay} />
      </div>
      <StepOutcome state={step.state} live={live} />
    </li>
  )
}

function StepBody({ tree: { step, parts, progress }, underWay }: { tree: StepTree; underWay: boolean }): ReactElement {
  return (
    <>
      {step.detail !== null && (
        <p className={timeline.detail} dir="auto">
          {step.detail}
        </p>
      )}
      {underWay && progress && (
        <p className={timeline.progress}>
          <ProgressBar label={step.label} {...progress} />
          {progress.done.toLocaleString('en-US')} of {progress.total.toLocaleString('en-US')}
        </p>
      )}
      <StepParts parts={parts} live={underWay} />
    </>
  )
}

const LATEST_SHOWN = 4
/** About what a line of the narrowest lane holds. */
const LINE_LENGTH = 40

/** The latest few, cut to a line each, until the reader asks for all of them in full. */
function StepParts({ parts, live }: { parts: StepEntry[]; live: boolean }): ReactElement | null {
  const [expanded, setExpanded] = useState(false)
  if (parts.length === 0) return null

  const isLong = parts.length > LATEST_SHOWN
  const isCut = parts.some(({ step }) => Math.max(step.label.length, step.detail?.length ?? 0) > LINE_LENGTH)
  const failed = parts.filter(({ step }) => step.state === 'failed').length
  const all = `Show all ${countOf(parts.length, 'step')}${failed > 0 ? `, ${failed} failed` : ''}`
  return (
    <div className={styles.parts} data-cut={(isLong || isCut) && !expanded}>
      <ol>
        {(expanded ? parts : parts.slice(-LATEST_SHOWN)).map(({ step }) => (
          <li key={step.id} data-state={step.state}>
            {step.state === 'failed' ? (
              <CircleAlert aria-label="Failed" />
            ) : live && step.state === 'running' ? (
              <Spinner />
            ) : (
              <Dot />
            )}
            <p dir="auto">{step.label}</p>
            {step.detail !== null && <p dir="auto">{step.detail}</p>}
          </li>
        ))}
      </ol>
      {(isLong || isCut) && (
        <button type="button" aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
          {expanded ? 'Show less' : isLong ? all : 'Show in full'}
        </button>
      )}
    </div>
  )
}

const AGENTS: Record<Agent, { name: string; icon: LucideIcon }> = {
  orchestrator: { name: 'Orchestrator', icon: Compass },
  web: { name: 'Web researcher', icon: Globe },
  analyst: { name: 'Document analyst', icon: FileSearch },
  writer: { name: 'Writer', icon: PenLine },
  checker: { name: 'Claim checker', icon: ListChecks },
  critic: { name: 'Critic', icon: Scale },
  editor: { name: 'Editor', icon: Scissors },
  seo: { name: 'SEO', icon: Tags },
}

export function AgentBadge({ agent }: { agent: Agent }): ReactElement {
  const Icon = AGENTS[agent].icon
  return (
    <span className={timeline.badge}>
      <Icon />
    </span>
  )
}

export function AgentName({ agent }: { agent: Agent }): ReactElement {
  return <span className={timeline.agent}>{AGENTS[agent].name}</span>
}

export function StepOutcome({ state, live }: { state: Step['state']; live: boolean }): ReactElement {
  return (
    <span className={timeline.outcome} data-state={state}>
      {state === 'running' && (live ? <Spinner /> : 'Not finished')}
      {state === 'done' && <Check aria-label="Done" />}
      {state === 'failed' && (
        <>
          Failed
          <CircleAlert />
        </>
      )}
    </span>
  )
}
