import { create } from 'zustand'
import type { Input } from '@shared/contract/ipc'
import type { Settings, SettingsView } from '@shared/contract/settings'
import { messageOf } from '@shared/errors'
import { call } from '../bridge/client'

interface SettingsState {
  /** Null until first loaded. */
  view: SettingsView | null
  error: string | null
  dialogOpen: boolean
}

export const useSettings = create<SettingsState>(() => ({ view: null, error: null, dialogOpen: false }))

export function useHasModel(): boolean {
  return useSettings(({ view }) => view?.activeModels.length !== 0)
}

export function useMayDownload(): boolean {
  return useSettings(({ view }) => view?.settings.localOnly === false)
}

export function openSettings(): void {
  useSettings.setState({ dialogOpen: true })
}

export function closeSettings(): void {
  useSettings.setState({ dialogOpen: false })
}

export async function refreshSettings(): Promise<void> {
  try {
    useSettings.setState({ view: await call('getSettings', undefined), error: null })
  } catch (error) {
    useSettings.setState({ error: messageOf(error) })
  }
}

export async function saveSettings(input: Input<'saveSettings'>): Promise<void> {
  useSettings.setState({ view: await call('saveSettings', input) })
}

/** Changes what is saved now, which another process may have changed since it was last loaded. */
export async function changeSettings(
  change: (saved: Settings) => Partial<Settings>,
  keys: Input<'saveSettings'>['keys'] = {},
): Promise<void> {
  const { settings } = await call('getSettings', undefined)
  await saveSettings({ settings: { ...settings, ...change(settings) }, keys })
}
