import { FastForward, Square } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../bridge/client'
import type { Action } from '../bridge/hooks'
import { Button } from '../ui/button'
import { Tooltip } from '../ui/tooltip'

interface ControlProps {
  runId: string
  attempt: Action['attempt']
}

export function WriteNowButton({ runId, isHurried, attempt }: ControlProps & { isHurried: boolean }): ReactElement {
  return (
    <Tooltip content="End the research, and write from what has been found so far">
      <Button
        variant="quiet"
        icon={FastForward}
        disabled={isHurried}
        onClick={() => attempt(() => call('writeNow', { runId }))}
      >
        {isHurried ? 'Finishing…' : 'Write it now'}
      </Button>
    </Tooltip>
  )
}

export function StopButton({ runId, attempt }: ControlProps): ReactElement {
  return (
    <Button icon={Square} onClick={() => attempt(() => call('cancel', { runId }))}>
      Stop
    </Button>
  )
}
