import type { Handlers } from '@shared/contract/ipc'
import type { Preferences } from './preferences'

export function settingsHandlers(
  preferences: Preferences,
  onSaved: () => Promise<void>,
): Handlers<'getSettings' | 'saveSettings'> {
  return {
    getSettings: () => preferences.view(),
    async saveSettings({ settings, keys }) {
      await preferences.save(settings, keys)
      await onSaved()
      return preferences.view()
    },
  }
}
