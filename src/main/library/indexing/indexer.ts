import { randomUUID } from 'node:crypto'
import { lstat } from 'node:fs/promises'
import { basename } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import type { DocumentSource } from '@shared/contract/document-sources'
import type { FolderStatus } from '@shared/contract/library'
import { messageOf, UserError } from '@shared/errors'
import { explainStorageFailure, write } from '../../store/database'
import {
  countFiles,
  filesOfFolder,
  holdForFile,
  isAsListed,
  ROWS_A_STEP,
  snapshotsOfFolder,
  updateFile,
  type FolderFile,
} from '../../store/library/folders'
import { isUnlocked, markUnlocked } from '../../store/library/path-rules'
import { blobOf } from '../../store/library/snapshots'
import { carryCorrectionAndTags } from '../corrections'
import type { Exclusions } from '../exclusions'
import { onlyUsed } from '../files/choices'
import { FILES_AT_ONCE, type FileReading } from '../files/file-reader'
import type { FolderServers } from '../files/filesystem-server'
import { recoverCopy } from '../files/originals'
import type { Snapshotter } from '../files/snapshotter'
import { entriesOfFile, problemWithListing, walk, type FolderEntry } from '../files/walk'
import type { FirstPage } from '../needs'
import type { Search } from '../search/types'
import { ZoteroFolder, type ZoteroParts } from '../zotero/zotero'
import { ReadQueue } from './read-queue'
import { recordScan } from './scan'
import { FolderWatcher } from './watcher'

/**
 * An unmounted drive looks like an empty folder. With more files than this in the index, the folder counts as
 * unavailable instead.
 */
const MOST_EMPTIED_AT_ONCE = 10

export interface IndexerParts extends ZoteroParts {
  dataFolder: string
  servers: FolderServers
  snapshotter: Snapshotter
  search: Search
  exclusions: Exclusions
  onChange: () => void
}

/**
 * Keeps the index of one folder, single file, saved page or Zotero collection up to date: scans it, reads what has
 * changed, then embeds that.
 */
export class Indexer {
  readonly queue = new ReadQueue()
  /** Why the folder cannot be listed. Its index is kept meanwhile, since a drive may only be unplugged. */
  unavailable: string | null = null
  /** What has stopped the work, until the next scan. */
  failure: { error: unknown; message: string } | null = null

  private readonly zotero: ZoteroFolder | null
  /** Of the files in the queue, by path and fingerprint. */
  private readonly identities = new Map<string, Promise<FirstPage | null>>()
  private isPaused = false
  private isWatched = false
  private readonly closing = new AbortController()
  private reading = new AbortController()
  private embedding = new AbortController()
  private watcher: FolderWatcher | null = null
  private scanning: Promise<void> | null = null
  private nextScan: Promise<void> | null = null
  private working: Promise<void> | null = null
  private hasNewWork = false
  private hasRecovered = false
  /**
   * Added to the fingerprint of a file whose failure may be temporary. It is retried when this changes, not at every
   * scan.
   */
  private attempt = randomUUID()

  constructor(
    private readonly parts: IndexerParts,
    readonly folder: string,
    private readonly kind: DocumentSource['kind'],
  ) {
    this.zotero = kind === 'zotero' ? new ZoteroFolder(parts, folder) : null
  }

  get activity(): FolderStatus['activity'] {
    if (this.unavailable !== null) return 'unavailable'
    if (this.isPaused) return 'paused'
    if (this.working && this.queue.size > 0) return 'reading'
    if (this.scanning) return 'scanning'
    return this.working ? 'embedding' : 'idle'
  }

  watch(): void {
    if (this.isWatched) return
    this.isWatched = true
    const where = this.zotero ? { path: this.zotero.dataFolder, depth: 0 } : { path: this.folder }
    if (this.kind !== 'page')
      this.watcher = new FolderWatcher({ ...where, dataFolder: this.parts.dataFolder }, () => void this.scan())
    void this.scan()
  }

  retryFailures(): void {
    this.attempt = randomUUID()
  }

  /** Resolves once a scan that began after this call has ended. The work that it found goes on in the background. */
  scan(): Promise<void> {
    if (this.scanning) {
      return (this.nextScan ??= this.scanning.then(() => {
        this.nextScan = null
        return this.scan()
      }))
    }
    return (this.scanning = this.scanOnce().finally(() => {
      this.scanning = null
      this.parts.onChange()
    }))
  }

  /** A paused folder is still scanned, so that its list of files stays true. */
  setPaused(isPaused: boolean): void {
    if (isPaused === this.isPaused) return
    this.isPaused = isPaused
    if (isPaused) this.reading.abort()
    else void this.scan()
    this.parts.onChange()
  }

  /** What a file in the queue says of itself on its first page. Null where only reading all of it would tell. */
  identify({ path, fingerprint }: FolderFile): Promise<FirstPage | null> {
    const key = `${path}\n${fingerprint}`
    const identity = this.identities.get(key) ?? this.readIdentity(path).catch(() => null)
    this.identities.set(key, identity)
    return identity
  }

  /** Rejects if the password is wrong. */
  async unlock(file: FolderFile, password: string): Promise<void> {
    const reading = await this.read(file, this.closing.signal, password)
    if (reading?.state !== 'read') throw new UserError(reading?.reason ?? 'The file could not be read.')
    this.startWork()
  }

  startWork(): void {
    this.hasNewWork = true
    // A new file's keywords matter more than an old one's embeddings.
    if (this.queue.size > 0) this.embedding.abort()
    if (this.working || this.isPaused || this.closing.signal.aborted) return
    this.hasNewWork = false
    this.reading = new AbortController()
    const signal = AbortSignal.any([this.reading.signal, this.closing.signal])
    this.working = this.work(signal)
      .catch((error: unknown) => this.fail(error, signal))
      .finally(() => {
        this.working = null
        if (this.hasNewWork && this.failure === null) this.startWork()
        this.parts.onChange()
      })
  }

  async close(): Promise<void> {
    this.closing.abort()
    await Promise.all([this.watcher?.close(), this.nextScan, this.scanning, this.working])
  }

  private async scanOnce(): Promise<void> {
    const { folder } = this
    const { signal } = this.closing
    try {
      if (this.kind === 'page') return await this.renewPage(signal)
      const entries = await this.list(signal)
      signal.throwIfAborted()
      this.failure = null
      this.watcher?.afterScan(this.unavailable === null)
      if (this.unavailable !== null) return this.queue.replace([])
      const { db, exclusions, snapshotter } = this.parts
      const defaults = snapshotter.defaults()
      await recordScan(db, { folder, entries, exclusions, defaults, attempt: this.attempt, signal })
      if (!this.hasRecovered) await this.recoverCopies(signal)
      this.queue.replace(filesOfFolder(this.parts.db, folder, 'waiting'))
      this.startWork()
    } catch (error) {
      this.fail(error, signal)
    }
  }

  /** A saved page is never fetched unasked. Its saved bytes are read again where today's reader could differ. */
  private async renewPage(signal: AbortSignal): Promise<void> {
    const { db, snapshotter } = this.parts
    for (const file of filesOfFolder(db, this.folder, 'read')) {
      const hold = (snapshotId: string): boolean => holdForFile(db, file, snapshotId)
      await snapshotter.renew(file.snapshotId ?? '', file.path, { signal, hold })
    }
    this.startWork()
  }

  /** An unchanged file is not read again, so a saved copy that is missing would stay so until the file had changed. */
  private async recoverCopies(signal: AbortSignal): Promise<void> {
    const { db, blobs } = this.parts
    for (const [index, id] of snapshotsOfFolder(db, this.folder).entries()) {
      if (index % ROWS_A_STEP === 0) await setImmediate(undefined, { signal })
      const blob = blobOf(db, id)
      if (blob !== undefined) await recoverCopy(db, blobs, blob)
    }
    this.hasRecovered = true
  }

  /** Lists nothing, and notes why, if the folder is unavailable. */
  private async list(signal: AbortSignal): Promise<FolderEntry[]> {
    const { db, servers, dataFolder } = this.parts
    if (this.kind === 'file') return entriesOfFile(this.folder)
    if (this.zotero) {
      const listed = await this.zotero.list(signal)
      this.unavailable = typeof listed === 'string' ? listed : null
      return typeof listed === 'string' ? [] : listed
    }
    this.unavailable = await problemWithListing(this.folder)
    signal.throwIfAborted()
    if (this.unavailable !== null) return []
    const listing = await servers.use(this.folder, (server) => walk(server, dataFolder, signal))
    if (listing.length > 0 || countFiles(db, this.folder).total <= MOST_EMPTIED_AT_ONCE) return listing
    this.unavailable = 'It has become empty. If it is on a drive, connect that; if not, remove it from the library.'
    return []
  }

  private async work(signal: AbortSignal): Promise<void> {
    const { db, parser, servers, snapshotter, search, onChange } = this.parts
    const filesToRead = this.queue.size
    const mayFreeCopies = this.kind === 'folder' || this.kind === 'zotero' || filesToRead > 0
    await this.queue.drain(async (file) => {
      signal.throwIfAborted()
      if (isAsListed(db, file)) await this.read(file, signal)
    })
    this.identities.clear()
    this.embedding = new AbortController()
    // Unused snapshots are deleted only after the scan and the reading, so that a moved file can reuse its own.
    await this.scanning
    if (mayFreeCopies && this.queue.size === 0) await snapshotter.sweep(signal)
    const embedding = AbortSignal.any([signal, this.embedding.signal])
    const unembedded = search.unembedded(snapshotsOfFolder(db, this.folder)) ?? []
    if (unembedded.length === 0 || this.queue.size > 0) return
    // The models need the memory that the readers hold.
    if (filesToRead > FILES_AT_ONCE) await Promise.all([parser.stopIdle(), servers.stopIdle()])
    await search
      .embedInBackground(unembedded, embedding, onChange)
      .catch((error: unknown) => this.fail(error, embedding))
  }

  private async readIdentity(path: string): Promise<FirstPage | null> {
    // Only the file server may follow a link.
    if (!/\.pdf$/i.test(path) || !(await lstat(path)).isFile()) return null
    const request = { path, name: basename(path), password: null, firstPages: 1 }
    const outcome = await this.parts.parser.parse(request, this.closing.signal)
    if (!outcome.ok) return null
    const { title, authors, kind, period, published, doi, text } = outcome.document
    const opening = authors.length === 0 ? text : ''
    return title === null && authors.length === 0 ? null : { title, authors, kind, period, published, doi, opening }
  }

  private async read(file: FolderFile, signal: AbortSignal, password?: string): Promise<FileReading | null> {
    const { db, servers, reader, onChange } = this.parts
    const hold = (snapshotId: string): boolean => holdForFile(db, file, snapshotId)
    const reading = await (this.zotero
      ? this.zotero.read(file.path, { signal, hold }, password)
      : this.kind === 'file'
        ? reader.dropped(file.path, file.path === this.folder, { signal, hold }, password)
        : servers.use(this.folder, (server) => reader.inFolder(server, file.path, { signal, hold }, password)))
    signal.throwIfAborted()
    if (reading === null) return null
    const { cause, isLocked, used, ...outcome } = reading
    // A wrong password leaves the file as it was.
    if (password !== undefined && cause !== null) return reading
    const lines = file.fingerprint.split('\n')
    // A locked file's stays as it is, since a reading with its password may be under way.
    const kept = cause === 'password' || isLocked ? lines : onlyUsed(lines, used)
    const fingerprint = [...kept, ...(cause === 'crashed' ? [this.attempt] : [])].join('\n')
    write(db, () => {
      const isCurrent = isAsListed(db, file)
      updateFile(db, file, { ...outcome, fingerprint, ...(cause === 'password' && { state: 'locked' }) })
      const { snapshotId } = outcome
      if (snapshotId === null) return
      if (isCurrent) carryCorrectionAndTags(db, file, snapshotId)
      if (password !== undefined || isLocked || isUnlocked(db, snapshotId)) markUnlocked(db, snapshotId, file)
    })
    onChange()
    return reading
  }

  private fail(error: unknown, signal: AbortSignal): void {
    if (signal.aborted) return
    const message = explainStorageFailure(error) ?? `Indexing stopped on an unexpected error: ${messageOf(error)}`
    this.failure = { error, message }
    this.watcher?.afterScan(false)
  }
}
