import { FastForward, Square } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../bridge/client'
import type { Action } from '../bridge/use-action'
import { Button } from '../ui/button'
import { Tooltip } from '../ui/tooltip'

interface RunControlsProps {
  runId: string
  isHurried: boolean
  attempt: Action['attempt']
}

export function RunControls({ runId, isHurried, attempt }: RunControlsProps): ReactElement {
  return (
    <>
      <Tooltip content="End the research, and report what has been found so far">
        <Button
          variant="quiet"
          icon={FastForward}
          disabled={isHurried}
          onClick={() => attempt(() => call('writeNow', { runId }))}
        >
          {isHurried ? 'Finishing…' : 'Write it now'}
        </Button>
      </Tooltip>
      <Button icon={Square} onClick={() => attempt(() => call('cancel', { runId }))}>
        Stop
      </Button>
    </>
  )
}
