import { useEffect, useEffectEvent, useState, type ReactElement, type RefObject } from 'react'
import type { Block } from '@shared/report/schema'
import { FindBar } from '../find/find-bar'
import { paint, rangesIn } from '../find/ranges'
import { matchAt, type Find } from '../find/use-find'
import { bringIntoView, scrollerOf, TOOLBAR_CLEARANCE } from './places'

interface ReportFindProps {
  find: Find
  text: RefObject<HTMLElement | null>
  /** What `text` shows. The matches follow it as it is written or edited. */
  blocks: Block[]
}

export function ReportFind({ find, text, blocks }: ReportFindProps): ReactElement {
  const query = find.query ?? ''
  const [found, setFound] = useState({ query: '', ranges: [] as Range[], first: 0 })
  const index = matchAt(found.first, find.steps, found.ranges.length)
  const current = found.ranges[index]

  useEffect(() => {
    const frame = requestAnimationFrame(() => {
      const ranges = text.current && query !== '' ? rangesIn(text.current, query) : []
      const first = firstInSight(ranges, text.current)
      setFound((before) => ({ query, ranges, first: before.query === query ? before.first : first }))
    })
    return () => cancelAnimationFrame(frame)
  }, [text, query, blocks])

  useEffect(() => paint('found', found.ranges), [found])
  useEffect(() => paint('found-current', current ? [current] : []), [current])

  // Only the reader moves the page: new text does not.
  const reveal = useEffectEvent(() => {
    // A step waits for the search that it belongs to, which would otherwise start from where that step had gone.
    if (current && found.query === query) bringIntoView(current)
  })
  useEffect(() => reveal(), [found.query, find.steps])

  return <FindBar label="Find in the report" find={find} count={found.ranges.length} index={index} />
}

/** A search starts from what is being read. */
function firstInSight(ranges: Range[], text: HTMLElement | null): number {
  const top = scrollerOf(text).getBoundingClientRect().top + TOOLBAR_CLEARANCE
  return ranges.findIndex((range) => range.getBoundingClientRect().top >= top)
}
