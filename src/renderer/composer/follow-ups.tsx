import type { ComponentProps, ReactElement } from 'react'
import { useHasModel } from '../settings/settings-store'
import { Button } from '../ui/button'
import { Tooltip } from '../ui/tooltip'
import styles from './composer.module.css'
import { readyComposer } from './focus'
import { INTENTS, NEEDS_A_MODEL } from './intents'
import type { Intent } from './unsent-store'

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

interface IntentButtonProps extends Pick<ComponentProps<typeof Button>, 'variant' | 'children'> {
  threadId: string
  intent: Intent
}

/** Readies the composer, and starts nothing. */
export function IntentButton({ threadId, intent, ...button }: IntentButtonProps): ReactElement {
  const { icon, meaning, needs } = INTENTS[intent]
  const isAvailable = useHasModel() || !needs.includes('model')
  return (
    <Tooltip content={isAvailable ? meaning : NEEDS_A_MODEL}>
      <Button
        {...button}
        icon={icon}
        // Still focusable, so that the tooltip can say why.
        aria-disabled={!isAvailable}
        onClick={() => isAvailable && readyComposer(threadId, intent)}
      />
    </Tooltip>
  )
}
