import { Check, CircleAlert, Compass, FileSearch, type LucideIcon, PenLine } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Agent, Step } from '@shared/events'
import type { StepEntry } from '@shared/run-view'
import { Spinner } from '../ui/spinner'
import styles from './timeline.module.css'

const AGENTS: Record<Agent, { name: string; icon: LucideIcon }> = {
  orchestrator: { name: 'Orchestrator', icon: Compass },
  analyst: { name: 'Document analyst', icon: FileSearch },
  writer: { name: 'Writer', icon: PenLine },
}

/** `live` is false once the run has stopped, when a step that never ended is no longer under way. */
export function StepRow({ entry: { step, progress }, live }: { entry: StepEntry; live: boolean }): ReactElement {
  const { name, icon: Icon } = AGENTS[step.agent]
  const underWay = live && step.state === 'running'
  return (
    <li className={styles.step} data-agent={step.agent} aria-busy={underWay}>
      <span className={styles.badge}>
        <Icon />
      </span>
      <div>
        <p>
          <span className={styles.agent}>{name}</span> {step.label}
        </p>
        {step.detail !== null && <p className={styles.detail}>{step.detail}</p>}
        {underWay && progress && (
          <p className={styles.progress}>
            <progress aria-label={step.label} value={progress.done} max={progress.total} />
            {progress.done.toLocaleString('en-US')} of {progress.total.toLocaleString('en-US')}
          </p>
        )}
      </div>
      <span className={styles.outcome} data-state={step.state}>
        {underWay ? <Spinner /> : <Outcome state={step.state} />}
      </span>
    </li>
  )
}

function Outcome({ state }: { state: Step['state'] }): ReactElement {
  if (state === 'done') return <Check aria-label="Done" />
  if (state === 'running') return <>Not finished</>
  return (
    <>
      Failed
      <CircleAlert />
    </>
  )
}
