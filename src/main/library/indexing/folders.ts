import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { keyOf, type DocumentSource } from '@shared/contract/document-sources'
import type { FolderStatus } from '@shared/contract/library'
import { UserError } from '@shared/errors'
import { write } from '../../store/database'
import {
  countFiles,
  deleteFolder,
  filesOfFolder,
  findFolder,
  listFolders,
  saveFolder,
  setFolderPaused,
  snapshotsOfFolder,
} from '../../store/library/folders'
import { Indexer, type IndexerParts } from './indexer'

/** How often a caller that waits for the index polls it, or less often where polling would slow indexing. */
const LOOK_MS = 20

/**
 * How long a run waits for embeddings. The window finishes them in the background, but a command exits with its run.
 */
const EMBEDDING_WAIT_MS = { window: 15_000, command: 120_000 }

export interface Progress {
  stage: 'identifying' | 'reading' | 'embedding'
  done: number
  total: number
}

export interface Wait {
  signal: AbortSignal
  onProgress(progress: Progress): void
  /** How long to wait for embeddings before going on by keyword. */
  embeddingWaitMs: number
}

/** The folders of the library, each with its indexer. In the window they are watched; a command indexes on demand. */
export class Folders {
  isWatching = false
  private readonly indexers = new Map<string, Indexer>()
  private readonly changes = new EventEmitter<{ change: [] }>().setMaxListeners(0)
  private readonly parts: IndexerParts

  constructor(parts: Omit<IndexerParts, 'onChange'>) {
    this.parts = { ...parts, onChange: () => this.announce() }
    parts.search.onChange(() => {
      for (const indexer of this.indexers.values()) indexer.startWork()
      this.announce()
    })
  }

  get embeddingWaitMs(): Wait['embeddingWaitMs'] {
    return EMBEDDING_WAIT_MS[this.isWatching ? 'window' : 'command']
  }

  /** Also takes up whatever was left unfinished, or has changed, since Footnote last ran. */
  watch(): void {
    this.isWatching = true
    for (const { path } of listFolders(this.parts.db)) this.indexerOf(path)
  }

  /**
   * `isKept` marks a folder that the user added. Only such a folder stays once no thread uses it, and only adding it
   * undoes a removal.
   */
  add(source: DocumentSource, isKept: boolean): Indexer {
    const folder = keyOf(source)
    if (isKept) this.rescan(this.parts.exclusions.restoreFolder(folder))
    saveFolder(this.parts.db, source, isKept)
    this.announce()
    return this.indexerOf(folder)
  }

  async remove(folder: string): Promise<void> {
    const { db } = this.parts
    const indexer = this.indexers.get(folder)
    write(db, () => deleteFolder(db, folder))
    this.indexers.delete(folder)
    await indexer?.close()
    this.announce()
  }

  /** Without watching, a folder is scanned when it is next used. */
  rescan(folders: string[]): void {
    if (this.isWatching) for (const folder of folders) void this.indexerOf(folder).scan()
  }

  rescanAll(): void {
    this.rescan(listFolders(this.parts.db).map(({ path }) => path))
  }

  setPaused(folder: string, isPaused: boolean): void {
    setFolderPaused(this.parts.db, folder, isPaused)
    this.indexerOf(folder)
  }

  indexerOf(folder: string): Indexer {
    const stored = findFolder(this.parts.db, folder)
    if (!stored) throw new UserError(`${folder} is not in the library. Add it first.`)
    const indexer = this.indexers.get(folder) ?? new Indexer(this.parts, folder, stored.kind)
    this.indexers.set(folder, indexer)
    if (this.isWatching) {
      indexer.setPaused(stored.isPaused)
      indexer.watch()
    }
    return indexer
  }

  /** Single files, saved pages and Zotero collections are shown only in their projects. */
  statuses(): FolderStatus[] {
    return listFolders(this.parts.db).flatMap(({ path, kind }) => (kind === 'folder' ? this.statusOf(path) : []))
  }

  statusOf(folder: string): FolderStatus {
    const { db } = this.parts
    const { activity, unavailable, failure } = this.indexerOf(folder)
    const embedded = this.countEmbedded(snapshotsOfFolder(db, folder))
    const isChecking = activity === 'embedding' && (embedded === null || embedded.done === embedded.total)
    return {
      folder,
      activity: isChecking ? 'idle' : activity,
      problem: unavailable ?? failure?.message ?? null,
      files: countFiles(db, folder),
      embedded,
    }
  }

  /** Waits until the folder's files, or those at `paths`, have been read. A paused folder is not waited for. */
  waitForReading(indexer: Indexer, paths: ReadonlySet<string> | null, wait: Wait): Promise<void> {
    const { queue, folder } = indexer
    const countLeft = (): number => (paths ? queue.files.filter(({ path }) => paths.has(path)).length : queue.size)
    const total = paths ? countLeft() : countFiles(this.parts.db, folder).total
    return this.waitFor('reading', indexer, wait, () => ({ done: Math.max(0, total - countLeft()), total }))
  }

  /** Waits a while for their embeddings, which are made only once the whole folder has been read. */
  async waitForEmbedding(indexer: Indexer, paths: ReadonlySet<string> | null, wait: Wait): Promise<void> {
    const { db, search } = this.parts
    const snapshotIds = paths
      ? filesOfFolder(db, indexer.folder, 'read').flatMap(
          ({ path, snapshotId }) => (paths.has(path) && snapshotId) || [],
        )
      : snapshotsOfFolder(db, indexer.folder)
    if (paths) search.prefer(snapshotIds)
    if (indexer.queue.size === 0) await this.waitFor('embedding', indexer, wait, () => this.countEmbedded(snapshotIds))
  }

  announce(): void {
    this.changes.emit('change')
  }

  onChange(listener: () => void): () => void {
    this.changes.on('change', listener)
    return () => void this.changes.off('change', listener)
  }

  async close(): Promise<void> {
    const indexers = [...this.indexers.values()]
    this.indexers.clear()
    await Promise.all(indexers.map((indexer) => indexer.close()))
  }

  private countEmbedded(snapshotIds: string[]): FolderStatus['embedded'] {
    const unembedded = this.parts.search.unembedded(snapshotIds)
    return unembedded && { done: snapshotIds.length - unembedded.length, total: snapshotIds.length }
  }

  private async waitFor(
    stage: Progress['stage'],
    indexer: Indexer,
    { signal, embeddingWaitMs, ...wait }: Wait,
    count: () => FolderStatus['embedded'],
  ): Promise<void> {
    const deadline = performance.now() + (stage === 'embedding' ? embeddingWaitMs : Infinity)
    for (;;) {
      signal.throwIfAborted()
      if (indexer.failure) throw indexer.failure.error
      const lookedAt = performance.now()
      const progress = count()
      if (progress === null || progress.done === progress.total) return
      if (['paused', 'unavailable', 'idle'].includes(indexer.activity)) return
      if (lookedAt > deadline) return
      wait.onProgress({ stage, ...progress })
      await sleep(Math.max(LOOK_MS, (performance.now() - lookedAt) * 50), undefined, { signal })
    }
  }
}
