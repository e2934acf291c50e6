import type { Database } from '../../store/database'
import type { StoredPassage } from '../../store/passages'
import { findSnapshotHead } from '../../store/snapshots'

/** A passage as a model reads it: under its document's title, and its heading or its table's header. */
export function textToRead(db: Database, { snapshotId, context, text }: StoredPassage): string {
  return [...new Set([findSnapshotHead(db, snapshotId)?.title, context]), text].filter(Boolean).join('\n')
}
