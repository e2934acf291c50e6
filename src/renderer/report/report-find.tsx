import { useEffect, useEffectEvent, useState, type ReactElement, type RefObject } from 'react'
import type { Block } from '@shared/report/schema'
import { FindBar } from '../find/find-bar'
import { matchesIn } from '../find/matches'
import { matchAt, type Find } from '../find/use-find'
import { bringIntoView, highlight, scrollerOf, TOOLBAR_CLEARANCE } from './places'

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

  useEffect(() => highlight('found', found.ranges), [found])
  useEffect(() => highlight('found-current', current ? [current] : [], 1), [current])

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

/** Controls and a formula's hidden TeX are not the text. */
const NOT_TEXT = 'button, annotation, svg, [role=tooltip]'
const BLOCKS = 'p, li, th, td, pre, blockquote, h2, h3, h4'

/** Where `query` occurs in what `root` shows. A match may cross a change of style, but not the end of a block. */
function rangesIn(root: Element, query: string): Range[] {
  const pieces: { node: Node; start: number }[] = []
  let text = ''
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node instanceof Element && node.matches(NOT_TEXT) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  )
  for (let node = walker.nextNode(); node !== null; node = walker.nextNode()) {
    if (node instanceof Text) {
      pieces.push({ node, start: text.length })
      text += node.data
    } else if (node instanceof Element && node.matches(BLOCKS)) text += '\0'
  }

  let index = 0
  /** The piece that holds the character at `offset`, which never goes backwards. */
  function pieceAt(offset: number): { node: Node; start: number } {
    while ((pieces[index + 1]?.start ?? Infinity) <= offset) index++
    return pieces[index] ?? { node: root, start: offset }
  }

  return matchesIn(text, query.replaceAll('\0', '')).map(({ start, end }) => {
    const [first, last] = [pieceAt(start), pieceAt(end - 1)]
    const range = new Range()
    range.setStart(first.node, start - first.start)
    range.setEnd(last.node, end - last.start)
    return range
  })
}
