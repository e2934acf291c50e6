import { createContext } from 'react'
import type { Citation, Sentence } from '@shared/report/schema'

export interface CitationOpener {
  /** Names one draft of one run, since a citation number means something else in each. */
  draftId: string
  /** An audited text has numbers of its own, which ours would be taken for. */
  isNumbered: boolean
  open: (citation: Citation, opener: HTMLElement) => void
}

/** Stays the same while a draft streams, so that what is already written does not render again. */
export const ReportContext = createContext<CitationOpener>({ draftId: '', isNumbered: true, open: () => {} })

export interface BlockSetting {
  /** The citations that the block uses. */
  cited: Citation[]
  sentences: Sentence[]
  /** How many sentences of the report come before the block. */
  first: number
  /** The sentence under review, if it is one of the block's. */
  marked: Sentence | null
}

export const BlockContext = createContext<BlockSetting>({ cited: [], sentences: [], first: 0, marked: null })
