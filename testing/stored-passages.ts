import { write, type Database } from '../src/main/store/database'
import { passageIndexer } from '../src/main/store/library/passage-index'
import { insertPassages } from '../src/main/store/library/passages'
import { insertSnapshot } from '../src/main/store/library/snapshots'

/** Stores a snapshot with a one-sentence passage for each text, without the cost of a file and a parser. */
export function storePassages(db: Database, snapshotId: string, texts: string[]): void {
  let start = 0
  const passages = texts.map((text) => {
    const range = { start, end: (start += text.length + 1) - 1 }
    const place = { snapshotId, ...range, page: null, context: null, section: null }
    return { ...place, kind: 'prose' as const, sentences: [range], text }
  })
  const details = { title: null, authors: [], kind: null, period: null, published: null, doi: null, warning: null }
  const copy = {
    id: snapshotId,
    blob: snapshotId,
    origin: snapshotId,
    savedAt: '2025-01-01T00:00:00Z',
    extractorVersion: 1,
  }
  write(db, () => {
    insertSnapshot(db, {
      ...details,
      ...copy,
      format: 'text',
      pages: [],
      blocks: [],
      outline: [],
      tables: [],
      text: texts.join('\n'),
    })
    insertPassages(db, passages, passageIndexer(db, { title: null, outline: [] }))
  })
}
