import { useState } from 'react'
import type { Input } from '@shared/ipc'
import type { SearchSettings } from '@shared/library'
import type { KeyName, Settings, SettingsView } from '@shared/settings'

/** What has been changed and not yet saved, on the first-run screen or across the tabs of Settings. */
export interface SettingsForm extends Input<'saveSettings'> {
  view: SettingsView
  change: (part: Partial<Settings>) => void
  /** Undefined keeps the saved key; empty removes it. */
  changeKey: (name: KeyName, typed: string | undefined) => void
  /** Null until the user changes what the library is searched with. */
  searchChoice: Partial<SearchSettings> | null
  chooseSearch: (choice: Partial<SearchSettings>) => void
}

/** Holds only the changes, so that saving does not undo what was saved meanwhile, such as a finished download. */
export function useSettingsForm(view: SettingsView): SettingsForm {
  const [changes, setChanges] = useState<Partial<Settings>>({})
  const [keys, setKeys] = useState<SettingsForm['keys']>({})
  const [searchChoice, setSearchChoice] = useState<Partial<SearchSettings> | null>(null)
  return {
    view,
    settings: { ...view.settings, ...changes },
    keys,
    change: (part) => setChanges((earlier) => ({ ...earlier, ...part })),
    changeKey: (name, typed) => setKeys((earlier) => withEntry(earlier, name, typed)),
    searchChoice,
    chooseSearch: (choice) => setSearchChoice((earlier) => ({ ...earlier, ...choice })),
  }
}

/** Undefined removes the entry. */
export function withEntry<Table extends object, Name extends keyof Table>(
  table: Table,
  name: Name,
  value: Table[Name] | undefined,
): Table {
  const changed = { ...table, [name]: value }
  if (value === undefined) delete changed[name]
  return changed
}

/** Whether saving would leave a key of this name on disk. */
export function holdsKey({ view, keys }: SettingsForm, name: KeyName): boolean {
  return keys[name] === undefined ? view.savedKeys.includes(name) : keys[name] !== ''
}

/** The digits of what was typed. An emptied field is 0. */
export function wholeNumberOf(typed: string): number {
  return Number(typed.replace(/\D/g, ''))
}
