import { createContext, useEffect, useMemo, useRef, type RefObject } from 'react'
import type { Citation, Sentence } from '@shared/report/schema'
import { openSource, reviseExcerpts, useSource } from '../../source/source-store'
import { bringIntoView } from '../places'

interface CitationOpener {
  /** Names one draft of one run, since a citation number means something else in each. */
  draftId: string
  /** An audited text has numbers of its own, which ours would be taken for. */
  isNumbered: boolean
  open: (citation: Citation, opener: HTMLElement) => void
}

/** Stays the same while a draft streams, so that what is already written does not render again. */
export const ReportContext = createContext<CitationOpener>({ draftId: '', isNumbered: true, open: () => {} })

interface BlockSetting {
  /** The citations that the block uses. */
  cited: Citation[]
  sentences: Sentence[]
  /** How many sentences of the report come before the block. */
  first: number
  /** The sentence under review, if it is one of the block's. */
  marked: Sentence | null
}

export const BlockContext = createContext<BlockSetting>({ cited: [], sentences: [], first: 0, marked: null })

/** Opens a draft's citations in the source pane, and keeps the two in step. */
export function useCitationOpener(
  draftId: string,
  citations: Citation[],
  text: RefObject<HTMLElement | null>,
  isNumbered: boolean = true,
): CitationOpener {
  const latest = useRef(citations)
  useEffect(() => {
    latest.current = citations
    reviseExcerpts(draftId, citations)
  }, [draftId, citations])

  useEffect(
    () =>
      useSource.subscribe(({ selection, visit }, before) => {
        const hasStepped = visit === before.visit && selection?.index !== before.selection?.index
        if (selection?.listId !== draftId || !hasStepped || selection.excerpts !== before.selection?.excerpts) return
        const button = text.current?.querySelector<HTMLElement>(`[data-citation="${selection.index + 1}"]`)
        if (!button?.checkVisibility()) return
        bringIntoView(button.closest('[data-sentence]') ?? button)
        useSource.setState({ opener: button })
      }),
    [draftId, text],
  )

  return useMemo(
    () => ({
      draftId,
      isNumbered,
      open: (citation, opener) =>
        openSource({ listId: draftId, noun: 'Citation', excerpts: latest.current, index: citation.number - 1 }, opener),
    }),
    [draftId, isNumbered],
  )
}
