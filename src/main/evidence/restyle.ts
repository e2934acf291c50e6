import type { PhrasingContent } from 'mdast'
import type { Span } from '@shared/report/schema'

const WORD = /[\p{L}\p{N}]/u

/** Plain text that replaces `earlier`, with the bold, italics, code and maths of whatever it has kept. */
export function restyled(text: string, earlier: Span[]): PhrasingContent[] {
  const nodes: PhrasingContent[] = []
  let from = 0
  for (const span of earlier) {
    const value = span.text.trim()
    const at = span.style === 'plain' || value === '' ? -1 : placeOf(value, text, from)
    if (at === -1) continue
    nodes.push({ type: 'text', value: text.slice(from, at) }, nodeOf(value, span.style))
    from = at + value.length
  }
  return [...nodes, { type: 'text', value: text.slice(from) }]
}

/** Never inside a longer word: the variable "n" is not in "in". */
function placeOf(value: string, text: string, from: number): number {
  const splits = (at: number): boolean => [at - 1, at].every((unit) => WORD.test(text.charAt(unit)))
  let at = text.indexOf(value, from)
  while (at !== -1 && (splits(at) || splits(at + value.length))) at = text.indexOf(value, at + 1)
  return at
}

function nodeOf(value: string, style: Span['style']): PhrasingContent {
  if (style === 'code') return { type: 'inlineCode', value }
  if (style === 'math') return { type: 'inlineMath', value }
  return style === 'plain' ? { type: 'text', value } : { type: style, children: [{ type: 'text', value }] }
}
