import { useEffect, useMemo, useRef, type RefObject } from 'react'
import type { Citation } from '@shared/report/schema'
import { openSource, reviseExcerpts, useSource } from '../source/source-store'
import type { CitationOpener } from './citations/context'
import { bringIntoView } from './places'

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
