import type { Database } from '../../store/database'
import type { StoredPassage } from '../../store/library/passages'
import { findSnapshotHead } from '../../store/library/snapshots'

/** A passage as a model reads it: under its document's title, and its heading or its table's header. */
export function textToRead(db: Database, { snapshotId, context, text }: StoredPassage): string {
  return underHeadings(findSnapshotHead(db, snapshotId)?.title ?? null, context, text)
}

/** A line each, and a heading that repeats the title only once. */
export function underHeadings(title: string | null, context: string | null, text: string): string {
  return [...new Set([title, context]), text].filter(Boolean).join('\n')
}
