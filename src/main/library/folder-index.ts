import { UserError } from '@shared/errors'
import type { Coverage } from '@shared/report'
import type { Database } from '../store/database'
import { Corpus } from './corpus'
import { problemWithFolder } from './inspect-path'
import type { Library, ReadOptions } from './library'

export interface SearchHit {
  source: string
  page: number | null
  text: string
  score: number
}

export interface FolderIndex {
  /** Every file of the folder; none is `cited`. */
  coverage: Coverage[]
  /** Best first. */
  search(query: string, limit: number): SearchHit[]
}

/** A folder read to its end, to be searched outside any run. */
export async function indexFolder(
  db: Database,
  library: Library,
  folder: string,
  options: ReadOptions,
): Promise<FolderIndex> {
  const problem = await problemWithFolder(folder)
  if (problem !== null) throw new UserError(`${folder} cannot be used. ${problem}`)
  const corpus = new Corpus(db, await library.readFolder(folder, options))
  return {
    coverage: corpus.sources.map(({ source, name, state, reason }) => ({ source, name, state, reason })),
    search: (query, limit) =>
      corpus.search(query, limit).map(({ snapshotId, page, text, score }) => ({
        source: corpus.documentOf(snapshotId).source,
        page,
        text,
        score,
      })),
  }
}
