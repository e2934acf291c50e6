import type { Span } from './geometry'

const LEADER = / ?(?:\.{5,}|(?:\. ){7,}\.?) ?| (?:\.\.|\.{4})$/g
/** The width of a dot or a space, as a share of an average character's. */
const DOT_WIDTH = 0.55

/** Turns the rows of dots in a table or a list of contents into the gaps that they bridge. */
export function splitAtLeaders(span: Span): Span[] {
  const leaders = span.text.match(LEADER)
  if (!leaders) return [span]
  const parts = span.text.split(LEADER)
  const unit = (span.right - span.left) / (parts.join('').length + leaders.join('').length * DOT_WIDTH)
  let position = span.left
  return parts.map((text, index) => {
    const left = position
    position += (text.length + (leaders[index]?.length ?? 0) * DOT_WIDTH) * unit
    return { ...span, text, left, right: left + text.length * unit }
  })
}
