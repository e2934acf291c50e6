import type Sqlite from 'better-sqlite3'
import type { Section } from '@shared/document/snapshot'
import { indexableText } from '../../text/search-terms'

type Heading = Omit<Section, 'page'>

export type PassageIndexer = (
  id: number | bigint,
  passage: { start: number; context: string | null; text: string },
) => void

/**
 * Adds a document's passages, given in reading order, to the keyword index. Each is found by the document's title, the
 * sections that it lies in, its heading or its table's caption and header, and its own text.
 */
export function passageIndexer(
  db: Sqlite.Database,
  { title, outline }: { title: string | null; outline: Heading[] },
): PassageIndexer {
  const insert = db.prepare('INSERT INTO passage_index (rowid, title, context, text) VALUES (?, ?, ?, ?)')
  const indexedTitle = indexableText(title ?? '')
  const ahead = outline.toReversed()
  let path: Heading[] = []
  // Passages that follow each other mostly stand under the same headings.
  let latest = { labels: '', indexed: '' }
  return (id, { start, context, text }) => {
    for (let next = ahead.at(-1); next && next.start <= start; next = ahead.at(-1)) {
      const { level } = next
      path = [...path.filter((section) => section.level < level), ...ahead.splice(-1)]
    }
    const all = [...path.map((section) => section.title), context].filter((label) => label !== title)
    const labels = [...new Set(all)].join('\n')
    if (labels !== latest.labels) latest = { labels, indexed: indexableText(labels) }
    insert.run(id, indexedTitle, latest.indexed, indexableText(text))
  }
}
