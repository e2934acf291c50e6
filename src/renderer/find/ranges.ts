import { matchesIn } from './matches'

/** Controls and a formula's hidden TeX are not the text. */
const NOT_TEXT = 'button, annotation, [role=tooltip]'
const BLOCKS = 'p, li, th, td, pre, blockquote, h2, h3, h4'

/** Where `query` occurs in what `root` shows. A match may cross a change of style, but not the end of a block. */
export function rangesIn(root: Element, query: string): Range[] {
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

/** Paints the ranges without touching the document, until the returned function is called. */
export function paint(name: 'found' | 'found-current', ranges: Range[]): () => void {
  const highlight = CSS.highlights.get(name) ?? new Highlight()
  highlight.priority = Number(name === 'found-current')
  CSS.highlights.set(name, highlight)
  for (const range of ranges) highlight.add(range)
  return () => ranges.forEach((range) => highlight.delete(range))
}
