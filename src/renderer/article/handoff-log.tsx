import type { ReactElement } from 'react'
import type { Handoff } from '@shared/article/schema'
import type { Agent } from '@shared/runs/events'
import type { RunView } from '@shared/runs/view'
import { AgentBadge, StepOutcome } from '../conversation/step-marks'
import steps from '../conversation/timeline.module.css'
import styles from './article.module.css'

const TAKERS: Record<Handoff['to'], { label: string; agent: Agent }> = {
  researcher: { label: 'To the researcher', agent: 'analyst' },
  writer: { label: 'To the writer', agent: 'writer' },
  editor: { label: 'To the editor', agent: 'editor' },
  seo: { label: 'To SEO', agent: 'seo' },
  finish: { label: 'Finished', agent: 'orchestrator' },
}

/** Whom the supervisor gave the article to, and why. The latest has it until the article is done. */
export function HandoffLog({ view: { handoffs, status, report } }: { view: RunView }): ReactElement {
  return (
    <ol className={steps.timeline} aria-label="Handoffs">
      {handoffs.map(({ to, why }, index) => {
        const isOpen = report === null && index === handoffs.length - 1
        return (
          <li
            key={index}
            className={steps.step}
            data-agent={TAKERS[to].agent}
            aria-busy={isOpen && status === 'running'}
          >
            <AgentBadge agent={TAKERS[to].agent} />
            <div>
              <p className={steps.agent}>{TAKERS[to].label}</p>
              <p dir="auto">{why}</p>
            </div>
            <StepOutcome state={isOpen ? 'running' : 'done'} live={status === 'running'} />
          </li>
        )
      })}
    </ol>
  )
}

/** The log, until there is a text whose tabs can hold it. */
export function HandoffsSoFar({ view }: { view: RunView }): ReactElement | null {
  if (view.handoffs.length === 0 || view.draft || view.report || view.drafts.length > 0) return null
  return (
    <section className={styles.early}>
      <h2>Handoffs</h2>
      <HandoffLog view={view} />
    </section>
  )
}
