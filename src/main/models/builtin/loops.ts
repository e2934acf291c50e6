/** Shorter repeats are ordinary: a name, a citation, the cells of a table. */
const SHORTEST_ECHO = 80
const SHORTEST_REPEATED_ITEM = 8

/** Where text that has begun to say the same again should end, or null if it has not. */
export function loopStartOf(text: string): number | null {
  const last = text.length - SHORTEST_ECHO
  if (last <= 0) return null
  const tail = text.slice(last)
  const second = text.lastIndexOf(tail, last - 1)
  const first = second > 0 ? text.lastIndexOf(tail, second - 1) : -1
  // Twice is a summary and its body. A rule under a table's heading repeats itself too, but has no letters.
  if (first === -1 || !/[\p{L}\p{N}]/u.test(tail)) return null
  let start = second
  const period = second - first
  while (start > period && text[start - 1] === text[start - 1 - period]) start -= 1
  return start
}

/** The tags that close the parts of a prompt. A reply that writes one has gone on to copy the prompt. */
export function closingTagsIn(prompt: string): string[] {
  return [...new Set(prompt.match(/<\/[a-z-]+>$/gm))]
}

export interface JsonPlace {
  isInString: boolean
  /** The open string repeats itself, or an open array has the same item twice. */
  isLooping: boolean
}

/** Where a piece of unfinished JSON stands. */
export function placeIn(json: string): JsonPlace {
  const open: { items: Set<string> | null; start: number; hasRepeat: boolean }[] = []
  let stringStart: number | null = null
  for (let index = 0; index < json.length; index++) {
    const character = json[index]
    const inner = open.at(-1)
    if (stringStart !== null) {
      if (character === '\\') index += 1
      else if (character === '"') stringStart = null
    } else if (character === '"') stringStart = index + 1
    else if (character === '[' || character === '{')
      open.push({ items: character === '[' ? new Set() : null, start: index + 1, hasRepeat: false })
    else if (character === ']' || character === '}') open.pop()
    else if (character === ',' && inner?.items) {
      const item = json.slice(inner.start, index).trim()
      inner.hasRepeat ||= item.length >= SHORTEST_REPEATED_ITEM && inner.items.has(item)
      inner.items.add(item)
      inner.start = index + 1
    }
  }
  const echoes = stringStart !== null && loopStartOf(json.slice(stringStart)) !== null
  return { isInString: stringStart !== null, isLooping: echoes || open.some(({ hasRepeat }) => hasRepeat) }
}
