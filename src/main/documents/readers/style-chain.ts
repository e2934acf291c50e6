/** Styles may be based on each other in a circle. */
const LONGEST_CHAIN = 12

/** A style, then those that it inherits from. */
export function styleChain<Style>(style: Style | undefined, parentOf: (style: Style) => Style | undefined): Style[] {
  const chain: Style[] = []
  for (let next = style; next && chain.length < LONGEST_CHAIN; next = parentOf(next)) chain.push(next)
  return chain
}
