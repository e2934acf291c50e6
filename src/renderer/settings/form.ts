import { useState } from 'react'
import { create } from 'zustand'
import type { Input } from '@shared/contract/ipc'
import type { SearchSettings } from '@shared/contract/library'
import type { KeyName, Settings, SettingsView } from '@shared/contract/settings'

/** What has been changed and not yet saved, on the first-run screen or across the tabs of Settings. */
export interface SettingsForm extends Input<'saveSettings'> {
  view: SettingsView
  change: (part: Partial<Settings>) => void
  /** Undefined keeps the saved key; empty removes it. */
  changeKey: (name: KeyName, typed: string | undefined) => void
  searchChoice: Edits['searchChoice']
  chooseSearch: (choice: Partial<SearchSettings>) => void
}

/** A form that goes with its component. */
export function useSettingsForm(view: SettingsView): SettingsForm {
  const [edits, setEdits] = useState(NO_EDITS)
  return formOf(view, edits, setEdits)
}

export function formOf(
  view: SettingsView,
  { changes, keys, searchChoice }: Edits,
  update: (change: (earlier: Edits) => Edits) => void,
): SettingsForm {
  return {
    view,
    settings: { ...view.settings, ...changes },
    keys,
    change: (part) => update((earlier) => ({ ...earlier, changes: { ...earlier.changes, ...part } })),
    changeKey: (name, typed) => update((earlier) => ({ ...earlier, keys: withEntry(earlier.keys, name, typed) })),
    searchChoice,
    chooseSearch: (part) => update((earlier) => ({ ...earlier, searchChoice: { ...earlier.searchChoice, ...part } })),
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

/** Only the changes, so that saving does not undo what was saved meanwhile, such as a finished download. */
interface Edits {
  changes: Partial<Settings>
  keys: Input<'saveSettings'>['keys']
  /** Null until the user changes what the library is searched with. */
  searchChoice: Partial<SearchSettings> | null
}

export const NO_EDITS: Edits = { changes: {}, keys: {}, searchChoice: null }

interface Draft extends Edits {
  tab: string
  /** The text of each number field, by its label, since "0." is on the way to a number. */
  amounts: Record<string, string>
  serverJson: string
}

/** What has been typed in Settings and not saved. It outlasts the dialog, but is never stored: it may hold keys. */
export const useDraft = create<Draft>(() => ({ ...NO_EDITS, tab: 'Models', amounts: {}, serverJson: '' }))

export function useHasUnsaved(saved: Settings | undefined): boolean {
  return useDraft(
    ({ changes, keys, searchChoice, serverJson }) =>
      (saved !== undefined && textOf({ ...saved, ...changes }) !== textOf(saved)) ||
      Object.keys(keys).length > 0 ||
      searchChoice !== null ||
      serverJson.trim() !== '',
  )
}

export function discardDraft(): void {
  useDraft.setState(useDraft.getInitialState())
}

/** JSON alone would write a mistyped amount, which is NaN, as an empty one. */
function textOf(settings: Settings): string {
  return JSON.stringify(settings, (_, value: unknown) => (Number.isNaN(value) ? 'NaN' : value))
}
