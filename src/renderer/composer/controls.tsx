import { FastForward, Square } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../bridge/client'
import type { Action } from '../bridge/hooks'
import { useHasModel } from '../settings/settings-store'
import { Button } from '../ui/button'
import { Tooltip } from '../ui/tooltip'
import { ChoiceMenu, type Choice } from './choice-menu'
import styles from './composer.module.css'
import { focusComposer } from './focus'
import { INTENTS, INTENTS_IN_ORDER, NEEDS_A_MODEL } from './intents'
import type { Intent } from './unsent-store'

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

interface IntentMenuProps {
  intent: Intent
  hasReport: boolean
  hasTable: boolean
  onChange: (intent: Intent) => void
}

export function IntentMenu({ intent, hasReport, hasTable, onChange }: IntentMenuProps): ReactElement {
  const hasModel = useHasModel()
  const choiceOf = (value: Intent): Choice<Intent> => {
    const isDisabled = !hasModel && INTENTS[value].needs.includes('model')
    return { value, ...INTENTS[value], ...(isDisabled && { isDisabled, meaning: NEEDS_A_MODEL }) }
  }
  const fresh = INTENTS_IN_ORDER.filter((value) => !buildsOn(value))
  const building = INTENTS_IN_ORDER.filter(buildsOn).filter((value) =>
    INTENTS[value].needs.includes('table') ? hasTable : hasReport,
  )
  return (
    <div className={styles.intent} data-builds={buildsOn(intent)}>
      <ChoiceMenu
        name="Kind"
        value={intent}
        groups={[fresh.map(choiceOf), building.map(choiceOf)]}
        onChange={onChange}
        onChosen={focusComposer}
      />
    </div>
  )
}

function buildsOn(intent: Intent): boolean {
  return INTENTS[intent].needs.some((need) => need !== 'model')
}
