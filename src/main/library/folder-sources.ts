import type { Database } from '../store/database'
import type { Source } from '../store/runs/sources'
import { catalogueOf, type CataloguedFile } from './catalogue'
import { NOT_YET_INDEXED, skipped, unreadable } from './files/file-problems'
import { nameWithin } from './files/walk'

/** The folder as its index has it now, or only the `picked` files. */
export async function sourcesOfFolder(db: Database, folder: string, picked?: string[] | null): Promise<Source[]> {
  const sources = (await catalogueOf(db, folder)).map(sourceOf)
  if (!picked) return sources
  const byPath = new Map(sources.map((source) => [source.source, source]))
  const gone = unreadable('It is no longer in the folder. Pick it again where it is now.')
  return picked.map(
    (source) => byPath.get(source) ?? { source, name: nameWithin(folder, source), via: 'folder', ...gone },
  )
}

function sourceOf({ file, isDescribed }: CataloguedFile): Source {
  const { path, name, state, reason, snapshotId, title, authors, published, doi, citationKey } = file
  const source = { source: path, name, via: 'folder' } as const
  if (state === 'waiting') return { ...source, ...skipped(NOT_YET_INDEXED) }
  if (state === 'forgotten') return { ...source, state: 'skipped', reason, snapshotId: null }
  if (state === 'locked') return { ...source, state: 'unreadable', reason, snapshotId: null }
  const details = isDescribed ? { title, authors, published, doi, citationKey } : undefined
  return { ...source, state, reason, snapshotId, details }
}
