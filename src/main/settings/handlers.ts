import type { Handlers } from '@shared/ipc'
import type { Preferences } from './preferences'

export function settingsHandlers(preferences: Preferences): Handlers<'getSettings' | 'saveSettings'> {
  return {
    getSettings: () => preferences.view(),
    async saveSettings({ settings, apiKey }) {
      await preferences.save(settings, apiKey)
      return preferences.view()
    },
  }
}
