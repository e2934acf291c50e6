import type { Settings } from '@shared/contract/settings'
import { focusComposer } from '../composer/focus'
import type { SettingsForm } from '../settings/form'
import { changeSettings } from '../settings/settings-store'

export async function finishSetUp(choice: Partial<Settings>, keys?: SettingsForm['keys']): Promise<void> {
  await changeSettings(() => ({ ...choice, isSetUp: true }), keys)
  focusComposer()
}
