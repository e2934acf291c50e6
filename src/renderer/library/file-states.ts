import { Check, CircleAlert, CircleDashed, CircleMinus, EyeOff, Lock, type LucideIcon } from 'lucide-react'
import type { LibraryFile } from '@shared/contract/library'

export type FileState = LibraryFile['state']

/** In the order of the filters, and of a list sorted by state. */
export const FILE_STATES: readonly FileState[] = ['read', 'waiting', 'locked', 'unreadable', 'skipped', 'forgotten']

export const STATE_LOOKS: Record<FileState, { icon: LucideIcon; words: string }> = {
  read: { icon: Check, words: 'Read' },
  waiting: { icon: CircleDashed, words: 'Waiting' },
  locked: { icon: Lock, words: 'Locked' },
  unreadable: { icon: CircleAlert, words: 'Unreadable' },
  skipped: { icon: CircleMinus, words: 'Skipped' },
  forgotten: { icon: EyeOff, words: 'Forgotten' },
}

/** Only what has text, or is about to, can be researched. */
export function isPickable({ state }: LibraryFile): boolean {
  return state === 'read' || state === 'waiting'
}
