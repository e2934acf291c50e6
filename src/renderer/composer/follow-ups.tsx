import type { ReactElement } from 'react'
import { useHasModel } from '../settings/settings-store'
import { Button } from '../ui/button'
import { Tooltip } from '../ui/tooltip'
import styles from './composer.module.css'
import { INTENTS, NEEDS_A_MODEL } from './intents'
import { readyComposer } from './ready'

const FOLLOW_UPS = [
  { intent: 'further', label: 'Research this further' },
  { intent: 'revise', label: 'Revise the report' },
  { intent: 'publish', label: 'Write an article' },
] as const

/** What can be built on a thread's latest report. Each readies the composer, and starts nothing. */
export function FollowUps({ threadId }: { threadId: string }): ReactElement {
  const hasModel = useHasModel()
  return (
    <div className={styles.followUps} role="group" aria-label="Build on this report">
      {FOLLOW_UPS.map(({ intent, label }) => {
        const { icon, meaning, needs } = INTENTS[intent]
        const isAvailable = hasModel || !needs.includes('model')
        return (
          <Tooltip key={intent} content={isAvailable ? meaning : NEEDS_A_MODEL}>
            <Button
              icon={icon}
              // Still focusable, so that the tooltip can say why.
              aria-disabled={!isAvailable}
              onClick={() => isAvailable && readyComposer(threadId, intent)}
            >
              {label}
            </Button>
          </Tooltip>
        )
      })}
    </div>
  )
}
