import { basename } from 'node:path'
import pLimit from 'p-limit'
import { keyOf, locationOf, type DocumentSource } from '@shared/contract/document-sources'
import { withFileName } from '../documents/identity/identity'
import { untilAborted } from '../platform/time'
import type { Database } from '../store/database'
import { filesAt, findFolder, fingerprintsOf } from '../store/library/folders'
import { zoteroTwins } from '../store/library/snapshots'
import type { Source } from '../store/runs/sources'
import { catalogueOf, sourceOf, withTags, type CataloguedFile } from './catalogue'
import type { Exclusions } from './exclusions'
import { isUnread, NOT_NEEDED, REMOVED, unreadable } from './files/file-problems'
import { FILES_AT_ONCE } from './files/file-reader'
import type { FolderServers } from './files/filesystem-server'
import { entriesOfFile, inspectPath, nameWithin, problemWithFolder, walk } from './files/walk'
import type { Folders, Progress, Wait } from './indexing/folders'
import type { Indexer } from './indexing/indexer'
import type { Reservation } from './indexing/read-queue'
import { mayMention, mentionsIn } from './mentions'
import { LARGE_FILE_BYTES, type FirstPage, type Need } from './needs'
import type { Search } from './search/types'
import { holds, mergeNamed, sourcesIn, tickedOutOf, type Selection } from './selection'
import { problemWithZotero, ZoteroFolder, type ZoteroParts } from './zotero/zotero'

interface SourcesParts {
  db: Database
  dataFolder: string
  folders: Folders
  search: Search
  servers: FolderServers
  exclusions: Exclusions
  zotero: ZoteroParts
  closing: AbortSignal
}

export interface ReadOptions extends Omit<Wait, 'embeddingWaitMs'>, Partial<Pick<Wait, 'embeddingWaitMs'>> {
  /** Without it, every file is waited for. Files that the user picked always are. */
  need?: Need
  /** The caller has had the sources scanned, so one that is still being read is not scanned again. */
  isScanned?: boolean
}

/** Turns a selection of folders, files, saved pages and Zotero collections into documents, for every run, command and list. */
export class Sources {
  constructor(private readonly parts: SourcesParts) {}

  /** Why a run cannot use it, or null. */
  async problemWith(source: DocumentSource): Promise<string | null> {
    const { db, exclusions } = this.parts
    if (source.kind === 'page') return findFolder(db, keyOf(source)) ? null : 'Its saved copy has been erased.'
    const problem =
      source.kind === 'zotero'
        ? problemWithZotero(source.path)
        : source.kind === 'folder'
          ? await problemWithFolder(source.path)
          : (await inspectPath(source.path)).problem
    return exclusions.byPath()(source.path) ? REMOVED : problem
  }

  /** Whether the document at that path or address is one of the source's. Zotero's may be anywhere on the disk. */
  holds(source: DocumentSource, document: string): boolean {
    if (source.kind !== 'zotero') return holds(source, document)
    return filesAt(this.parts.db, document).some(({ folder }) => folder === keyOf(source))
  }

  /**
   * Brings the index up to date, and returns every document, each read or with its reason. A source that cannot be used
   * is one entry.
   */
  async read(selection: Selection, options: ReadOptions): Promise<Source[]> {
    const { db, folders } = this.parts
    const { signal, embeddingWaitMs = folders.embeddingWaitMs, need, isScanned = false } = options
    const unusable = new Map<DocumentSource, string>()
    const opened: { source: DocumentSource; indexer: Indexer; reservation: Reservation }[] = []
    const open = async (source: DocumentSource): Promise<void> => {
      if (selection.picked?.every((path) => source.kind !== 'zotero' && !holds(source, path))) return
      const problem = await this.problemWith(source)
      if (problem !== null) return void unusable.set(source, problem)
      const indexer = folders.add(source, false)
      opened.push({ source, indexer, reservation: indexer.queue.reserve() })
      if (isScanned && indexer.activity === 'reading') return
      indexer.retryFailures()
      await indexer.scan()
    }
    const progress = new Map<Indexer, Progress>()
    let needed = selection.picked ? new Set(selection.picked) : null
    try {
      // All must have ended before the reservations are released.
      const opening = sourcesIn(selection).map(open)
      await Promise.allSettled(opening)
      await Promise.all(opening)
      const indexers = opened.map(({ indexer }) => indexer)
      if (need && !needed) needed = await this.pathsNeeded(selection, indexers, need, options)
      await Promise.all(
        opened.map(async ({ source, indexer, reservation }) => {
          const onProgress = (own: Progress): void =>
            options.onProgress(sumOf([...progress.set(indexer, own).values()]))
          if (needed) reservation.allow(needed)
          else reservation.release()
          await folders.waitForReading(indexer, needed, { signal, embeddingWaitMs, onProgress })
          reservation.release()
          await folders.waitForEmbedding(indexer, needed, { signal, embeddingWaitMs, onProgress })
          const last = progress.get(indexer)
          if (last) progress.set(indexer, { ...last, done: last.total })
          if (source.kind === 'zotero' && indexer.unavailable !== null) unusable.set(source, indexer.unavailable)
          if (!findFolder(db, keyOf(source)))
            unusable.set(source, 'It was removed from the library while it was being read.')
        }),
      )
    } finally {
      for (const { reservation } of opened) reservation.release()
    }

    const failed = [...unusable].map(([source, why]): Source => {
      const location = locationOf(source)
      return { source: location, name: basename(location), via: 'folder', ...unreadable(why) }
    })
    const isUsable = ({ source: path }: Source): boolean => !unusable.keys().some((source) => this.holds(source, path))
    const explained = (one: Source): Source =>
      isUnread(one) && needed?.has(one.source) === false ? { ...one, reason: NOT_NEEDED } : one
    return [...failed, ...(await this.indexed(selection)).filter(isUsable).map(explained)]
  }

  /** As the index has them now, with no new scan. */
  async indexed(selection: Selection): Promise<Source[]> {
    const all = new Map((await this.catalogue(selection)).map((file) => [file.path, sourceOf(file)]))
    const sources = sourcesIn(selection)
    const gone = (path: string): Source[] => {
      const holder = sources.find((source) => holds(source, path))
      const name = holder?.kind === 'folder' ? nameWithin(holder.path, path) : basename(path)
      const reading = unreadable('It is no longer in the folder. Pick it again where it is now.')
      return sources.length === 0 ? [] : [{ source: path, name, via: 'folder', ...reading }]
    }
    const picked = selection.picked?.flatMap((path) => all.get(path) ?? gone(path)) ?? [...all.values()]
    const tickedOut = tickedOutOf(selection)
    const chosen = picked.filter(({ source }) => !tickedOut.has(source))
    return sources.some(({ kind }) => kind === 'zotero') ? asInZotero(this.parts.db, chosen) : chosen
  }

  /** Every indexed document of the selection's sources with its details, whatever is picked or ticked out. */
  async catalogue(selection: Selection): Promise<CataloguedFile[]> {
    const { db } = this.parts
    const files = await mergeEach(selection, (source) => catalogueOf(db, keyOf(source)))
    return withTags(db, files, selection.project?.projectId ?? null)
  }

  /** The documents that a run would read, without reading any. */
  async list(selection: Selection, signal: AbortSignal): Promise<{ path: string; name: string }[]> {
    const [picked, tickedOut] = [selection.picked && new Set(selection.picked), tickedOutOf(selection)]
    const all = await mergeEach(selection, (source) => this.listOne(source, signal))
    return all.filter(({ path }) => (picked?.has(path) ?? true) && !tickedOut.has(path))
  }

  /** The paths of the documents that a question names with `@`, or null if it names none. */
  async mentionedIn(question: string, selection: Selection): Promise<string[] | null> {
    const listed = mayMention(question) ? await this.list(selection, this.parts.closing) : []
    const { names } = mentionsIn(
      question,
      listed.map(({ name }) => name),
    )
    const mentioned = new Set(names)
    return names.length > 0 ? listed.flatMap(({ path, name }) => (mentioned.has(name) ? path : [])) : null
  }

  /** What `need` picks, with every file that is small or could not be identified. Null for all. */
  private async pathsNeeded(
    selection: Selection,
    indexers: Indexer[],
    need: Need,
    wait: ReadOptions,
  ): Promise<Set<string> | null> {
    const queued = indexers
      .filter(({ activity }) => activity === 'reading')
      .flatMap((indexer) => indexer.queue.files.map((file) => ({ indexer, file })))
      .filter(({ file }) => file.size >= LARGE_FILE_BYTES)
    if (queued.length === 0 && this.parts.search.unembedded([]) === null) return null
    const pages = new Map<string, FirstPage | null>()
    const tickedOut = tickedOutOf(selection)
    const likely = queued.filter(({ file }) => need.isLikely(file.name))
    for (const some of likely.length < queued.length ? [likely, queued] : [queued]) {
      await pLimit(FILES_AT_ONCE).map(some, async ({ indexer, file }) => {
        wait.signal.throwIfAborted()
        pages.set(file.path, await untilAborted(indexer.identify(file), wait.signal))
        wait.onProgress({ stage: 'identifying', done: pages.size, total: some.length })
      })
      const files = (await this.catalogue(selection)).flatMap((file) => {
        if (tickedOut.has(file.path) || (file.state !== 'waiting' && file.state !== 'read')) return []
        const page = file.state === 'waiting' && !file.isDescribed && pages.get(file.path)
        return page ? { ...file, ...withFileName(page, file.path) } : file
      })
      const named = need.pick(files)
      if (!named) continue
      const mayWait = new Set(queued.flatMap(({ file: { path } }) => (pages.get(path) === null ? [] : path)))
      const others = files.filter(({ path, size, state }) =>
        state === 'waiting' ? !mayWait.has(path) : size < LARGE_FILE_BYTES,
      )
      return new Set([...named, ...others].map(({ path }) => path))
    }
    return null
  }

  private async listOne(source: DocumentSource, signal: AbortSignal): Promise<{ path: string; name: string }[]> {
    const { db, servers, exclusions, dataFolder } = this.parts
    if ((await this.problemWith(source)) !== null) return []
    if (source.kind === 'page') return catalogueOf(db, keyOf(source))
    const entries =
      source.kind === 'zotero'
        ? await new ZoteroFolder(this.parts.zotero, keyOf(source)).list(signal)
        : source.kind === 'file'
          ? await entriesOfFile(source.path)
          : await servers.use(source.path, (server) => walk(server, dataFolder, signal))
    if (typeof entries === 'string') return []
    const files = entries.flatMap(({ source: path, name, reading }) => (reading ? [] : { path, name }))
    // One that the folder has in its index is known by its path, and need not be looked at again.
    const [indexed, exclusionOf] = [fingerprintsOf(db, keyOf(source)), exclusions.byPath()]
    const unindexed = files.flatMap(({ path }) => (indexed.has(path) ? [] : path))
    const excluded = await exclusions.recognise(unindexed, source.path, signal)
    return files.filter(({ path }) => !exclusionOf(path) && !excluded.has(path))
  }
}

/** A file that is among Zotero's too takes that reading and its details, so that a corpus counts the two as one. */
function asInZotero(db: Database, sources: Source[]): Source[] {
  const bySnapshot = new Map(sources.map((source) => [source.snapshotId, source]))
  const twins = new Map(zoteroTwins(db).filter(([, twin]) => bySnapshot.has(twin)))
  return sources.map((source) => {
    const twinId = twins.get(source.snapshotId ?? '')
    return twinId ? { ...source, snapshotId: twinId, details: bySnapshot.get(twinId)?.details } : source
  })
}

async function mergeEach<Item extends { path: string; name: string }>(
  selection: Selection,
  itemsOf: (source: DocumentSource) => Promise<Item[]>,
): Promise<Item[]> {
  const lists: [DocumentSource, Item[]][] = []
  for (const source of sourcesIn(selection)) lists.push([source, await itemsOf(source)])
  return mergeNamed(lists)
}

/** Reading counts until every source has been read. */
function sumOf(all: Progress[]): Progress {
  const stage = all.some((one) => one.stage === 'reading' && one.done < one.total) ? 'reading' : 'embedding'
  const done = all.reduce((sum, one) => sum + (stage === 'reading' && one.stage !== stage ? one.total : one.done), 0)
  return { stage, done, total: all.reduce((sum, { total }) => sum + total, 0) }
}
