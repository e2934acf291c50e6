import type { Inline, Part } from '../../prepare/types'

/** Every sentence has a footnote of its own, so a table from one passage would fill its page with that quote. */
export function withEachQuoteOnce(parts: Part[]): Part[] {
  const quoted = new Set<string>()
  const thin = (content: Inline[]): Inline[] =>
    content.map((inline) => {
      if (inline.type !== 'numbers') return inline
      const passages = inline.passages.map((passage) =>
        quoted.has(passage.id) ? { ...passage, quote: null } : passage,
      )
      for (const { id, quote } of passages) if (quote !== null) quoted.add(id)
      return { ...inline, passages }
    })
  return parts.map((part) => {
    if (part.type === 'list') return { ...part, items: part.items.map(thin) }
    if (part.type === 'table') return { ...part, rows: part.rows.map((row) => row.map(thin)) }
    return 'content' in part ? { ...part, content: thin(part.content) } : part
  })
}
