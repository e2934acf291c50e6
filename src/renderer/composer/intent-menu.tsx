import type { ReactElement } from 'react'
import { useHasModel } from '../settings/settings-store'
import { type Choice, ChoiceMenu } from './choice-menu'
import styles from './composer.module.css'
import { focusComposer } from './focus'
import { type Intent, INTENTS, intentSchema, NEEDS_A_MODEL } from './intents'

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
  const fresh = intentSchema.options.filter((value) => !buildsOn(value))
  const building = intentSchema.options
    .filter(buildsOn)
    .filter((value) => (INTENTS[value].needs.includes('table') ? hasTable : hasReport))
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
