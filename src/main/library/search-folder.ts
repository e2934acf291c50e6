import type { LibraryHit } from '@shared/library'
import type { Database } from '../store/database'
import type { Corpus } from './corpus'
import { sourcesOfFolder } from './folder-sources'
import type { Search } from './search/types'

export type FolderSearch = (query: string, limit: number) => Promise<LibraryHit[]>

/** Searches the folder as its index has it now, outside any run. */
export async function folderSearch(
  db: Database,
  search: Search,
  folder: string,
  signal: AbortSignal,
): Promise<FolderSearch> {
  const { Corpus } = await import('./corpus')
  return searchOf(new Corpus(db, await sourcesOfFolder(db, folder)), search, signal)
}

export function searchOf(corpus: Corpus, search: Search, signal: AbortSignal): FolderSearch {
  return async (query, limit) =>
    (await search.find(query, corpus.snapshotIds, limit, signal)).map((passage) => {
      const { snapshotId, start, end, page, text, score } = passage
      const { source, name, title } = corpus.documentOf(snapshotId)
      const locator = corpus.locatorOf(passage, passage)
      const tableHead = passage.kind === 'table' ? passage.context : null
      return { source, name, title, snapshotId, start, end, page, locator, tableHead, text, score }
    })
}
