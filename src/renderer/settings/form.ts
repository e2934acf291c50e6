import type { Input } from '@shared/ipc'
import type { KeyName, Settings, SettingsView } from '@shared/settings'

/** The dialog's unsaved state, which all of its tabs share. */
export interface SettingsForm extends Input<'saveSettings'> {
  view: SettingsView
  change: (part: Partial<Settings>) => void
  /** Undefined keeps the saved key; empty removes it. */
  changeKey: (name: KeyName, typed: string | undefined) => void
}

/** Whether saving would leave a key of this name on disk. */
export function holdsKey({ view, keys }: SettingsForm, name: KeyName): boolean {
  return keys[name] === undefined ? view.savedKeys.includes(name) : keys[name] !== ''
}

/** The digits of what was typed. An emptied field is 0. */
export function wholeNumberOf(typed: string): number {
  return Number(typed.replace(/\D/g, ''))
}
