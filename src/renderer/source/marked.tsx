import type { ReactNode, Ref } from 'react'
import type { TextRange } from '@shared/document/snapshot'
import { overlaps } from './source-rows'

export interface Marking {
  text: string
  passage: TextRange
  /** Given the mark with which the passage begins. */
  firstMark: Ref<HTMLElement>
  /** What a search has found, and which of those the reader is at. */
  matches: TextRange[]
  match: TextRange | undefined
  matchMark: Ref<HTMLElement>
}

/** One range of the text, with its share of the passage marked. */
export function Marked({ range, marking }: { range: TextRange; marking: Marking }): ReactNode {
  const { text, passage, firstMark } = marking
  if (!overlaps(range, passage)) return withMatches(range, marking)
  const start = Math.max(range.start, passage.start)
  const end = Math.min(range.end, passage.end)
  // A passage may begin with empty cells.
  const isFirst = /^[\s|]*$/.test(text.slice(passage.start, start))
  return (
    <>
      {withMatches({ start: range.start, end: start }, marking)}
      <mark ref={isFirst ? firstMark : undefined}>{withMatches({ start, end }, marking)}</mark>
      {withMatches({ start: end, end: range.end }, marking)}
    </>
  )
}

function withMatches(range: TextRange, { text, matches, match, matchMark }: Marking): ReactNode[] {
  const pieces: ReactNode[] = []
  let done = range.start
  for (const found of matches.filter((one) => overlaps(one, range))) {
    const [start, end] = [Math.max(found.start, range.start), Math.min(found.end, range.end)]
    const isCurrent = found === match
    pieces.push(
      text.slice(done, start),
      <span
        key={start}
        ref={isCurrent && start === found.start ? matchMark : undefined}
        data-found={isCurrent ? 'current' : ''}
      >
        {text.slice(start, end)}
      </span>,
    )
    done = end
  }
  return [...pieces, text.slice(done, range.end)]
}
