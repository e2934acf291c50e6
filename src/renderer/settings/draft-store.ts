import { create } from 'zustand'
import type { Input } from '@shared/contract/ipc'
import type { SearchSettings } from '@shared/contract/library'
import type { Settings } from '@shared/contract/settings'

/** Only the changes, so that saving does not undo what was saved meanwhile, such as a finished download. */
export interface Edits {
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
