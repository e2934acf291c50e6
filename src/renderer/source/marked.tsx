import type { ReactNode, Ref } from 'react'
import type { TextRange } from '@shared/snapshot'
import { overlaps } from './source-rows'

export interface Marking {
  text: string
  passage: TextRange
  /** Given the mark with which the passage begins. */
  firstMark: Ref<HTMLElement>
}

/** One range of the text, with its share of the passage marked. */
export function Marked({ range, marking }: { range: TextRange; marking: Marking }): ReactNode {
  const { text, passage, firstMark } = marking
  if (!overlaps(range, passage)) return text.slice(range.start, range.end)
  const start = Math.max(range.start, passage.start)
  const end = Math.min(range.end, passage.end)
  // A passage may begin with empty cells.
  const isFirst = /^[\s|]*$/.test(text.slice(passage.start, start))
  return (
    <>
      {text.slice(range.start, start)}
      <mark ref={isFirst ? firstMark : undefined}>{text.slice(start, end)}</mark>
      {text.slice(end, range.end)}
    </>
  )
}
