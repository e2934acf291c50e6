import type { ReactElement } from 'react'
import styles from './composer.module.css'
import { IntentButton } from './intent-button'

const FOLLOW_UPS = [
  { intent: 'further', label: 'Research this further' },
  { intent: 'revise', label: 'Revise the report' },
  { intent: 'publish', label: 'Write an article' },
] as const

/** What can be built on a thread's latest report. */
export function FollowUps({ threadId }: { threadId: string }): ReactElement {
  return (
    <div className={styles.followUps} role="group" aria-label="Build on this report">
      {FOLLOW_UPS.map(({ intent, label }) => (
        <IntentButton key={intent} threadId={threadId} intent={intent}>
          {label}
        </IntentButton>
      ))}
    </div>
  )
}
