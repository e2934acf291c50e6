import type { LibraryHit } from '@shared/contract/library'
import type { Database } from '../store/database'
import type { ScoredPassage } from '../store/library/passages'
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
  const find = async (query: string, limit: number): Promise<ScoredPassage[]> => {
    const found = await search.find(query, corpus.snapshotIds, limit, signal)
    return withOthersLast(found, query, corpus, limit)
  }
  return async (query, limit) =>
    (await find(query, limit)).map((passage) => {
      const { snapshotId, start, end, page, text, score } = passage
      const { source, name, title } = corpus.documentOf(snapshotId)
      const locator = corpus.locatorOf(passage, passage)
      const tableHead = passage.kind === 'table' ? passage.context : null
      return { source, name, title, snapshotId, start, end, page, locator, tableHead, text, score }
    })
}

/** Reference lists and running headers rank last. One that matches better than all else is never crowded out. */
function withOthersLast(found: ScoredPassage[], query: string, corpus: Corpus, limit: number): ScoredPassage[] {
  const { others, isBest } = corpus.matchOthers(query, limit)
  const room = isBest && limit > 1 ? limit - 1 : limit
  return [...found.slice(0, room), ...others.map((passage) => ({ ...passage, score: 0 }))].slice(0, limit)
}
