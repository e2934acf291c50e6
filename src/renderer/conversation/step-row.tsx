import type { ReactElement } from 'react'
import { AgentBadge, AgentName, StepOutcome, StepProgress } from './step-marks'
import { StepParts } from './step-parts'
import type { Branch } from './timeline/group-timeline'
import styles from './timeline.module.css'

/** `live` is false once the run has stopped, when a step that never ended is no longer under way. */
export function StepRow({ branch, live }: { branch: Branch; live: boolean }): ReactElement {
  const { step, parts } = branch
  const underWay = live && step.state === 'running'
  return (
    <li className={styles.step} data-agent={step.agent} aria-busy={underWay}>
      <AgentBadge agent={step.agent} />
      <div>
        <p>
          <AgentName agent={step.agent} /> {step.label}
        </p>
        {step.detail !== null && (
          <p className={styles.detail} dir="auto">
            {step.detail}
          </p>
        )}
        {underWay && <StepProgress entry={branch} />}
        <StepParts parts={parts} live={underWay} />
      </div>
      <StepOutcome state={step.state} live={live} />
    </li>
  )
}
