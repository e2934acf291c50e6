import { create } from 'zustand'
import type { Citation } from '@shared/report'

export interface Selection {
  draftId: string
  citation: Citation
  /** All those of its draft, to step through. */
  citations: Citation[]
}

interface SourceState {
  selection: Selection | null
  /** Gets the focus back when the pane closes. */
  opener: HTMLElement | null
  /** Counts the openings, so that a second click on a citation goes back to its passage. */
  visit: number
}

export const useSource = create<SourceState>(() => ({ selection: null, opener: null, visit: 0 }))

export function openSource(selection: Selection, opener: HTMLElement): void {
  useSource.setState(({ visit }) => ({ selection, opener, visit: visit + 1 }))
}

/** Wraps around at either end. */
export function stepCitation(step: 1 | -1): void {
  const { selection } = useSource.getState()
  const citation = selection?.citations.at((selection.citation.number - 1 + step) % selection.citations.length)
  if (selection && citation) useSource.setState({ selection: { ...selection, citation } })
}

export function closeSource(): void {
  useSource.setState({ selection: null, opener: null })
}
