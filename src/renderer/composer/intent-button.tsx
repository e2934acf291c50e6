import type { ComponentProps, ReactElement } from 'react'
import { useHasModel } from '../settings/settings-store'
import { Button } from '../ui/button'
import { Tooltip } from '../ui/tooltip'
import { type Intent, INTENTS, NEEDS_A_MODEL } from './intents'
import { readyComposer } from './ready'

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
