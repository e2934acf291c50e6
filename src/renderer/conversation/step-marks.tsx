import { Check, CircleAlert, Compass, FileSearch, Globe, ListChecks, PenLine, Scale, Scissors, Tags, type LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Agent, Step } from '@shared/runs/events'
import type { StepEntry } from '@shared/runs/view'
import { ProgressBar } from '../ui/progress'
import { Spinner } from '../ui/spinner'
import styles from './timeline.module.css'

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
    <span className={styles.badge}>
      <Icon />
    </span>
  )
}

export function AgentName({ agent }: { agent: Agent }): ReactElement {
  return <span className={styles.agent}>{AGENTS[agent].name}</span>
}

export function StepProgress({ entry: { step, progress } }: { entry: StepEntry }): ReactElement | null {
  if (progress === null) return null
  return (
    <p className={styles.progress}>
      <ProgressBar label={step.label} {...progress} />
      {progress.done.toLocaleString('en-US')} of {progress.total.toLocaleString('en-US')}
    </p>
  )
}

export function StepOutcome({ state, live }: { state: Step['state']; live: boolean }): ReactElement {
  return (
    <span className={styles.outcome} data-state={state}>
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
