import type { TextRange } from '@shared/document/snapshot'

/** Past this many, the reader is better served by typing another letter. */
export const MAX_MATCHES = 2_000

const PLAIN_MARKS: Record<string, string> = { '‘': "'", '’': "'", '“': '"', '”': '"', '−': '-', '–': '-', '‑': '-' }

/** Where `query` occurs, whatever its case, accents, quotation marks or line breaks. */
export function matchesIn(text: string, query: string): TextRange[] {
  const words = plain(query.normalize()).split(/\s+/).filter(Boolean)
  if (words.length === 0) return []
  const pattern = new RegExp(words.map((word) => RegExp.escape(word)).join('\\s+'), 'giu')
  return plain(text)
    .matchAll(pattern)
    .take(MAX_MATCHES)
    .map((match) => ({ start: match.index, end: match.index + match[0].length }))
    .toArray()
}

/** Of the same length as `text`, so that a range in one is a range in the other. */
function plain(text: string): string {
  return text.replace(/[À-ӿḀ-−]/g, (letter) => {
    const bare = letter.normalize('NFD').replace(/[\u0300-\u036f]/g, '')
    return PLAIN_MARKS[letter] ?? (bare.length === 1 ? bare : letter)
  })
}

/** Without case or accents. */
export function fold(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
}

/** Those whose text has every word that was typed, whatever its case or accents. */
export function withWords<Item>(items: Item[], typed: string, textOf: (item: Item) => string): Item[] {
  const words = fold(typed).split(/\s+/).filter(Boolean)
  if (words.length === 0) return items
  return items.filter((item) => {
    const text = fold(textOf(item))
    return words.every((word) => text.includes(word))
  })
}
