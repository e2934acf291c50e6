import { createContext } from 'react'
import type { Citation } from '@shared/report'

export interface CitationOpener {
  /** Names one draft of one run, since a citation number means something else in each. */
  draftId: string
  open: (citation: Citation, opener: HTMLElement) => void
}

/** Stays the same while a draft streams, so that what is already written does not render again. */
export const ReportContext = createContext<CitationOpener>({ draftId: '', open: () => {} })

/** The citations that the enclosing block uses. */
export const CitedContext = createContext<Citation[]>([])
