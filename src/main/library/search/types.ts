import type { ScoredPassage } from '../../store/library/passages'
import type { DocumentsMeant } from './documents-meant'

interface FoundPassage extends ScoredPassage {
  /** The reranker's estimate, from 0 to 1, that the passage bears on the query. Null where it did not judge. */
  relevance: number | null
}

interface FindOptions {
  /** How many of the best passages the reranker reads. Each costs about as much as all the rest of the search. */
  reranked?: number
}

/** Search over saved passages, by keyword and, with the local models, by meaning. */
export interface Search {
  /** Best first, and only from the snapshots in `scope`. If a local model fails, the search goes on without it. */
  find(
    query: string,
    scope: string[],
    limit: number,
    signal: AbortSignal,
    options?: FindOptions,
  ): Promise<FoundPassage[]>
  /** Which of the snapshots a question points at. `find` prefers them by itself. */
  documentsMeant(question: string, scope: string[]): DocumentsMeant
  /** `relevance` for texts of the caller's choosing. */
  judge(query: string, texts: string[], signal: AbortSignal): Promise<(number | null)[]>
  /** Those of `snapshotIds` that still lack embeddings, in the same order. Null without an embedder to make them. */
  unembedded(snapshotIds: string[]): string[] | null
  /** Embeds them in order. Queries go first, and what is done before an abort or a crash is kept. */
  embed(snapshotIds: string[], signal: AbortSignal): Promise<void>
  /** As `embed`, except that the documents in use go first, whichever call has them. */
  embedInBackground(snapshotIds: string[], signal: AbortSignal, onEach: () => void): Promise<void>
  /** Says that these documents are in use. The latest go first. */
  prefer(snapshotIds: string[]): void
  /** Finishes the downloads that the user has agreed to. One that fails becomes a note. */
  prepare(signal: AbortSignal, onProgress?: (receivedBytes: number, totalBytes: number) => void): Promise<void>
  /** For the user: a model that they asked for and that search is doing without, and why. */
  notes(): string[]
  /** A download has moved on, or the models have changed. */
  onChange(listener: () => void): () => void
  close(): Promise<void>
}
