import { UserError } from '@shared/errors'
import type { Coverage } from '@shared/report/schema'
import type { Database } from '../../store/database'
import { Corpus } from '../corpus'
import { problemWithFolder } from '../files/walk'
import type { Library } from '../library'
import { findIn } from '../search/find'
import { searchOf, type FolderSearch } from '../search/hits'
import { describeUnusable, unusableAmong, type Selection } from '../selection'
import type { Progress } from './folders'

export type IndexProgress = Progress | { stage: 'downloading'; done: number; total: number }

export interface FolderIndex {
  /** Every file of the folder; none is `cited`. */
  coverage: Coverage[]
  /** Notes for the user on the local models that search could not use. */
  notes(): string[]
  search: FolderSearch
  find: (wanted: string, within: string[]) => ReturnType<typeof findIn>
  corpus: Corpus
}

/**
 * Waits until all of a folder or a selection is read and, unless `isEmbedded` is false, embedded. The folder is added to
 * the library.
 */
export async function indexFolder(
  db: Database,
  library: Library,
  wanted: string | Selection,
  {
    signal,
    onProgress,
    isEmbedded = true,
  }: { signal: AbortSignal; onProgress: (progress: IndexProgress) => void; isEmbedded?: boolean },
): Promise<FolderIndex> {
  const selection = typeof wanted === 'string' ? { folder: wanted } : wanted
  const { folder } = selection
  const problem = folder ? await problemWithFolder(folder) : null
  if (problem !== null) throw new UserError(`${folder} cannot be used. ${problem}`)
  if (isEmbedded)
    await library.search.prepare(signal, (done, total) => onProgress({ stage: 'downloading', done, total }))
  if (folder) library.folders.add({ kind: 'folder', path: folder }, true)
  const corpus = new Corpus(
    db,
    await library.sources.read(selection, { signal, onProgress, embeddingWaitMs: isEmbedded ? Infinity : 0 }),
  )
  const unusable = unusableAmong(corpus.sources, { sources: selection.sources })
  if (unusable.length > 0) throw new UserError(unusable.map(describeUnusable).join('\n'))
  return {
    coverage: corpus.sources.map(({ source, name, state, reason }) => ({ source, name, state, reason })),
    notes: () => library.search.notes(),
    search: searchOf(corpus, library.search, signal),
    find: (text, within) => findIn(corpus, text, within),
    corpus,
  }
}
