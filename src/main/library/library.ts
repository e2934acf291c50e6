import { existsSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import pLimit from 'p-limit'
import { keyOf, nameOfAddress, type DocumentSource } from '@shared/contract/document-sources'
import type { LibraryHit } from '@shared/contract/library'
import { UserError } from '@shared/errors'
import { isSecret, readHead, SCREENED_BYTES, SECRET } from '../documents/bytes/identify'
import type { CitedOutcome } from '../documents/cited/types'
import { createParser, type Parser } from '../documents/process/parser'
import type { ReadingChoices } from '../documents/types'
import type { Picture } from '../models/chat'
import type { Host } from '../platform/host'
import { timeLimit } from '../platform/time'
import { setAsideFolders, SNAPSHOTS } from '../store/copies'
import { write, type Database } from '../store/database'
import { Blobs } from '../store/library/blobs'
import { deleteUnusedPaths, eraseTraces, makeRoomToErase } from '../store/library/erase'
import { abandonedFolders, holdForFile, saveFiles, saveFolder, updateFile } from '../store/library/folders'
import { blobOf } from '../store/library/snapshots'
import { fillReserve } from '../store/reserve'
import { holdForRun, saveRunSources, sourcesOfRun, type Reading, type Source } from '../store/runs/sources'
import { Exclusions } from './exclusions'
import { readDropped } from './files/dropped'
import { skipped, unreadable } from './files/file-problems'
import { FileReader, readingOf } from './files/file-reader'
import { FolderServers } from './files/filesystem-server'
import { recoverCopy } from './files/originals'
import { contentOf, Snapshotter, type Original, type SnapshotHolder } from './files/snapshotter'
import { inspectPath } from './files/walk'
import { Folders } from './indexing/folders'
import type { Search } from './search/types'
import type { Selection } from './selection'
import { Sources } from './sources'
import type { ZoteroParts } from './zotero/zotero'

const PARSERS = 2
/** A picture's longer side: enough for small print, and within every provider's limit. */
const PICTURE_PIXELS = 1_568

/** The run that is to hold the snapshots. */
export interface ForRun {
  runId: string
  signal: AbortSignal
}

type FetchedBytes = Pick<Original, 'origin' | 'name' | 'details'> & { bytes: Uint8Array<ArrayBuffer> }

/** The user's files: finds them, and turns them into snapshots. It never writes outside the data folder. */
export class Library {
  readonly folders: Folders
  readonly sources: Sources
  readonly blobs: Blobs
  readonly exclusions: Exclusions
  readonly parser: Parser
  readonly servers: FolderServers
  readonly zotero: ZoteroParts
  private readonly snapshotter: Snapshotter
  private readonly reader: FileReader
  private readonly closing = new AbortController()

  constructor(
    private readonly db: Database,
    private readonly host: Pick<Host, 'home' | 'env' | 'resources' | 'now' | 'fork' | 'commandFor'>,
    readonly search: Search,
    private readonly store: string = host.home,
    readonly defaults: () => ReadingChoices = () => ({}),
  ) {
    this.servers = new FolderServers(host)
    this.parser = createParser(host, { maxChildren: PARSERS })
    this.blobs = new Blobs(db, join(store, SNAPSHOTS))
    this.snapshotter = new Snapshotter(db, this.blobs, this.parser, host, defaults)
    this.reader = new FileReader(this.snapshotter)
    this.exclusions = new Exclusions(db, (blob) => this.blobs.sizeOf(blob))
    const { servers, reader, snapshotter, exclusions } = this
    const zotero = (this.zotero = { db, env: host.env, blobs: this.blobs, parser: this.parser, reader })
    this.folders = new Folders({ ...zotero, dataFolder: host.home, servers, snapshotter, search, exclusions })
    this.sources = new Sources({
      db,
      dataFolder: host.home,
      folders: this.folders,
      search,
      servers,
      exclusions,
      zotero,
      closing: this.closing.signal,
    })
  }

  /** The user has just given these to a run by name, which brings back any that was removed or forgotten. */
  async admit(folder: string | null, paths: string[]): Promise<void> {
    const { exclusions, folders } = this
    if (folder !== null) folders.rescan(exclusions.restoreFolder(folder))
    if (!exclusions.hasAny()) return
    for (const { path, kind, problem } of await Promise.all(paths.map(inspectPath))) {
      if (problem !== null) continue
      folders.rescan(kind === 'folder' ? exclusions.restoreFolder(path) : ((await exclusions.restore(path)) ?? []))
    }
  }

  /** Indexes a fetched page. `claim` must give it to a project, in the same transaction, or any erasure would take it. */
  async savePage(
    source: Extract<DocumentSource, { kind: 'page' }>,
    { bytes, fileName }: { bytes: Uint8Array<ArrayBuffer>; fileName: string },
    claim: () => void,
  ): Promise<void> {
    const { db, folders } = this
    const { url, savedAt } = source
    const listed = { folder: keyOf(source), path: url, name: nameOfAddress(url), fingerprint: '', size: bytes.length }
    const file = { ...listed, modifiedAt: savedAt, ...unreadable('It has not been saved in full. Save it again.') }
    write(db, () => {
      saveFolder(db, source, false)
      saveFiles(db, [file])
      claim()
    })
    const holder = { signal: this.closing.signal, hold: (id: string) => holdForFile(db, file, id) }
    const reading = await this.take({ origin: url, name: fileName, bytes }, holder)
    if (reading.state !== 'read') {
      await folders.remove(file.folder)
      throw new UserError(`${url} could not be saved. ${reading.reason}`)
    }
    updateFile(db, file, reading)
    folders.rescan([file.folder])
    folders.announce()
  }

  readDropped(paths: string[], run: ForRun, onProgress: (done: number, total: number) => void): Promise<Source[]> {
    const { reader, servers, exclusions, host } = this
    return readDropped(paths, {
      ...this.holderFor(run),
      reader,
      servers,
      exclusions,
      dataFolder: host.home,
      onProgress,
    })
  }

  /**
   * Embeds snapshots that belong to no folder of the library. It has a time limit, since keyword search covers the
   * rest.
   */
  async embedSome(snapshotIds: string[], signal: AbortSignal): Promise<void> {
    const deadline = timeLimit(this.folders.embeddingWaitMs)
    await this.search.embed(snapshotIds, AbortSignal.any([signal, deadline])).catch((error: unknown) => {
      if (!deadline.aborted) throw error
    })
  }

  /** Searches what is indexed now. */
  async searchIn(selection: Selection, query: string, limit: number): Promise<LibraryHit[]> {
    const [{ Corpus }, { searchOf }] = await Promise.all([import('./corpus'), import('./search/hits')])
    const corpus = new Corpus(this.db, await this.sources.indexed(selection))
    return searchOf(corpus, this.search, this.closing.signal)(query, limit)
  }

  /** Starts the parsers while the research is being planned, since a researcher's first pages all come at once. */
  warmUp(): void {
    const request = {
      path: join(this.host.resources, 'warm-up.html'),
      name: 'warm-up.html',
      password: null,
      isFetched: true,
    }
    for (let child = 0; child < PARSERS; child++) void this.parser.parse(request)
  }

  /** For what comes from elsewhere than the user's disk. */
  readBytes(fetched: FetchedBytes, run: ForRun): Promise<Reading> {
    return this.take(fetched, this.holderFor(run))
  }

  private async take({ bytes, ...original }: FetchedBytes, holder: SnapshotHolder): Promise<Reading> {
    return readingOf(await this.snapshotter.take({ ...original, ...contentOf(bytes) }, holder))
  }

  /**
   * Sources that a thread has kept, as they would be read today, so that a new run is never shown what an earlier
   * reading let through. The thread's citations keep their own snapshots.
   */
  renewed(sources: Source[], run: ForRun): Promise<Source[]> {
    return pLimit(PARSERS).map(sources, async (source) => {
      const { snapshotId, via } = source
      const isWritten = snapshotId === null || via === 'snippet' || via === 'tool'
      if (await this.isUnnamedSecret(source)) return { ...source, ...skipped(SECRET) }
      const outcome = isWritten ? null : await this.snapshotter.renew(snapshotId, source.source, this.holderFor(run))
      return outcome ? { ...source, ...readingOf(outcome) } : source
    })
  }

  /** A file that came in a dropped folder or zip has that in its name. */
  private async isUnnamedSecret({ via, name, snapshotId }: Source): Promise<boolean> {
    const isUnnamed = via === 'folder' || (via === 'dropped' && name.includes('/'))
    const blob = isUnnamed && snapshotId !== null && blobOf(this.db, snapshotId)
    if (!blob) return false
    return isSecret(name, await readHead(this.blobs.pathOf(blob), SCREENED_BYTES).catch(() => new Uint8Array()))
  }

  /** For a run that has not begun, and so holds only what it took over. */
  async renewSourcesOf(run: ForRun): Promise<void> {
    const sources = sourcesOfRun(this.db, run.runId)
    const changed = (await this.renewed(sources, run)).filter((source, index) => source !== sources[index])
    if (changed.length > 0) write(this.db, () => saveRunSources(this.db, run.runId, changed))
  }

  /** What a saved text claims and cites. `name` is its file's, and `fileNames` are those that it may cite. */
  async parseCited(snapshotId: string, name: string, fileNames: string[], signal: AbortSignal): Promise<CitedOutcome> {
    return this.parser.parseCited(
      { path: await this.copyOf(snapshotId, name), name, password: null, fileNames, ...this.defaults() },
      signal,
    )
  }

  /** Gives a region of a saved page the size at which a model is shown it. */
  async pictureOf(place: Omit<Picture, 'width' | 'height'>, signal: AbortSignal): Promise<Picture> {
    const file = { path: await this.copyOf(place.snapshotId, 'a document'), password: null }
    const outcome = await this.parser.pageSizes(file, signal)
    if (!outcome.ok) throw new UserError(outcome.reason)
    const { width = 1, height = 1 } = outcome.sizes[place.page - 1] ?? {}
    const [across, down] = [width * place.region[2], height * place.region[3]]
    const scale = PICTURE_PIXELS / Math.max(across, down)
    return { ...place, width: Math.ceil(across * scale), height: Math.ceil(down * scale) }
  }

  /** A region of a saved page as a JPEG, `width` pixels wide. */
  async draw({ snapshotId, page, region, width }: Picture, signal: AbortSignal): Promise<Uint8Array> {
    const file = { path: await this.copyOf(snapshotId, 'a document'), password: null }
    const drawn = await this.parser.renderPage({ ...file, page, region, width }, signal)
    if (!drawn.ok) throw new UserError(drawn.reason)
    return drawn.image
  }

  private async copyOf(snapshotId: string, name: string): Promise<string> {
    const blob = blobOf(this.db, snapshotId)
    const path = blob && (await recoverCopy(this.db, this.blobs, blob))
    if (!path) throw new UserError(`The saved copy of ${name} has been deleted. Add the file again.`)
    return path
  }

  /**
   * Runs `release`, which drops references to snapshots, then irrecoverably erases all text that no thread or folder
   * refers to.
   */
  async erase<Result>(release: () => Result | Promise<Result>): Promise<Result> {
    const { signal } = this.closing
    try {
      await makeRoomToErase(this.db)
      writeFileSync(this.erasingMark, '')
      const result = await release()
      for (const folder of abandonedFolders(this.db)) await this.folders.remove(folder)
      await this.snapshotter.sweep(signal)
      await this.blobs.removeStrays(signal)
      deleteUnusedPaths(this.db)
      await eraseTraces(this.db, signal)
      await rm(this.erasingMark, { force: true })
      return result
    } finally {
      fillReserve(this.store)
    }
  }

  /** The folders that hold an earlier database, as after a restore. Erasing does not touch them. */
  async setAside(): Promise<string[]> {
    const foreign = (await this.blobs.countForeign()) > 0 ? [join(this.store, SNAPSHOTS)] : []
    return [...setAsideFolders(this.store), ...foreign]
  }

  /** An erasure was begun, and has not ended. */
  get isErasing(): boolean {
    return existsSync(this.erasingMark)
  }

  async close(): Promise<void> {
    this.closing.abort()
    await this.folders.close()
    await Promise.all([this.servers.close(), this.parser.close()])
  }

  private get erasingMark(): string {
    return join(this.store, 'erasing')
  }

  private holderFor({ runId, signal }: ForRun): SnapshotHolder {
    const hold = (snapshotId: string): boolean => {
      holdForRun(this.db, runId, snapshotId)
      return true
    }
    return { signal, hold }
  }
}
