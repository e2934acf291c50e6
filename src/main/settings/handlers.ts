import type { Handlers } from '@shared/ipc'
import type { Preferences } from './preferences'

export function settingsHandlers(preferences: Preferences): Handlers<'getSettings' | 'saveSettings'> {
  return {
    getSettings: () => preferences.view(),
    async saveSettings({ settings, keys }) {
      await preferences.save(settings, keys)
      return preferences.view()
    },
  }
}
