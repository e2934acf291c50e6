import { useState, type MouseEvent } from 'react'
import { isOpenDoubt, standingOf, STANDINGS, type Standing } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import { sentenceIndexAt } from '../places'
import type { Walk } from './walk'

interface Walker {
  walk: Walk | null
  setWalk: (walk: Walk | null) => void
  review: (among: Walk['among'], from?: number) => void
  reviewAt: (index: number | null) => void
  reviewAll: (standing: Standing) => void
  onTextClick: (event: MouseEvent) => void
}

/** The ways into a review of `sentences`. `onStart` brings the text into sight. */
export function useWalk(sentences: Sentence[], canStart: boolean, onStart?: () => void): Walker {
  const [walk, setWalk] = useState<Walk | null>(null)

  function review(among: Walk['among'], from: number = 0): void {
    if (!canStart) return
    onStart?.()
    setWalk({ among, from, isHeld: false })
  }

  function reviewAt(index: number | null): void {
    const sentence = sentences[index ?? -1]
    if (index !== null && sentence) review(isOpenDoubt(sentence) && walk?.among !== 'all' ? 'doubts' : 'all', index)
  }

  function reviewAll(standing: Standing): void {
    const first = sentences.findIndex((sentence) => standingOf(sentence) === standing)
    review(STANDINGS[standing].doubtful ? 'doubts' : standing, first)
  }

  /** A flag opens the review. Once that is open, so does any sentence. */
  function onTextClick({ target }: MouseEvent): void {
    const button = target instanceof Element ? target.closest('button') : null
    const isPicked = button ? button.matches('[data-flag]') : walk !== null && getSelection()?.isCollapsed
    if (isPicked) reviewAt(sentenceIndexAt(target))
  }

  return { walk, setWalk, review, reviewAt, reviewAll, onTextClick }
}
