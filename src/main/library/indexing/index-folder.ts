import { UserError } from '@shared/errors'
import type { Coverage } from '@shared/report/schema'
import type { Database } from '../../store/database'
import { searchOf, type FolderSearch } from '../catalogue'
import { Corpus } from '../corpus'
import { problemWithFolder } from '../files/walk'
import type { Library } from '../library'
import type { Progress } from './folders'

export type IndexProgress = Progress | { stage: 'downloading'; done: number; total: number }

export interface FolderIndex {
  /** Every file of the folder; none is `cited`. */
  coverage: Coverage[]
  /** Notes for the user on the local models that search could not use. */
  notes(): string[]
  search: FolderSearch
  corpus: Corpus
}

/** Adds the folder to the library, and waits until all of it is read and, unless `isEmbedded` is false, embedded. */
export async function indexFolder(
  db: Database,
  library: Library,
  folder: string,
  {
    signal,
    onProgress,
    isEmbedded = true,
  }: { signal: AbortSignal; onProgress: (progress: IndexProgress) => void; isEmbedded?: boolean },
): Promise<FolderIndex> {
  const problem = await problemWithFolder(folder)
  if (problem !== null) throw new UserError(`${folder} cannot be used. ${problem}`)
  if (isEmbedded)
    await library.search.prepare(signal, (done, total) => onProgress({ stage: 'downloading', done, total }))
  library.folders.add(folder, true)
  const corpus = new Corpus(
    db,
    await library.readFolder(folder, { signal, onProgress, patienceMs: isEmbedded ? Infinity : 0 }),
  )
  return {
    coverage: corpus.sources.map(({ source, name, state, reason }) => ({ source, name, state, reason })),
    notes: () => library.search.notes(),
    search: searchOf(corpus, library.search, signal),
    corpus,
  }
}
