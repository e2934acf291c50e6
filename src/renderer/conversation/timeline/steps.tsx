import type { ReactElement } from 'react'
import { AgentBadge, AgentName, StepOutcome, StepProgress } from '../step-marks'
import { StepParts } from '../step-parts'
import timeline from '../timeline.module.css'
import type { Branch } from './group-timeline'
import styles from './lanes.module.css'

/** One round's researchers, side by side where there is room. */
export function Lanes({ lanes, live }: { lanes: Branch[]; live: boolean }): ReactElement {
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

function Lane({ lane, live }: { lane: Branch; live: boolean }): ReactElement {
  const { step, parts } = lane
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
      {step.detail !== null && (
        <p className={timeline.detail} dir="auto">
          {step.detail}
        </p>
      )}
      {underWay && <StepProgress entry={lane} />}
      <StepParts parts={parts} live={underWay} />
    </li>
  )
}
