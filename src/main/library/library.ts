import { basename, join } from 'node:path'
import pLimit from 'p-limit'
import { createParser } from '../documents/parser'
import type { Parser } from '../documents/types'
import type { Host } from '../host'
import { Blobs } from '../store/blobs'
import type { Database } from '../store/database'
import type { Reading, Source } from '../store/sources'
import { unreadable } from './file-problems'
import { FileReader, readingOf } from './file-reader'
import type { FilesystemServer } from './filesystem-server'
import { FolderServers } from './folder-servers'
import { inspectPath, problemWithFolder } from './inspect-path'
import type { Search } from './search/types'
import { type Original, Snapshotter } from './snapshotter'
import { walk } from './walk'

const PARSERS = 2
/** Enough to keep the parsers busy while the next files are being copied. */
const FILES_AT_ONCE = 4

export interface ReadOptions {
  signal: AbortSignal
  onProgress(done: number, total: number): void
}

/** The user's files: finds them, and turns them into snapshots. It never writes outside the data folder. */
export class Library {
  private readonly servers: FolderServers
  private readonly parser: Parser
  private readonly snapshotter: Snapshotter
  private readonly reader: FileReader

  constructor(
    db: Database,
    private readonly host: Pick<Host, 'home' | 'resources' | 'now' | 'fork' | 'commandFor'>,
    readonly search: Search,
  ) {
    this.servers = new FolderServers(host)
    this.parser = createParser(host, { maxChildren: PARSERS })
    this.snapshotter = new Snapshotter(db, new Blobs(join(host.home, 'snapshots')), this.parser, host)
    this.reader = new FileReader(db, this.snapshotter)
  }

  browse<Result>(folder: string, work: (server: FilesystemServer) => Promise<Result>): Promise<Result> {
    return this.servers.use(folder, work)
  }

  /** The names of the folder's files, without reading any. None where the folder itself cannot be used. */
  async listFolder(folder: string, signal: AbortSignal): Promise<string[]> {
    if ((await problemWithFolder(folder)) !== null) return []
    const entries = await this.browse(folder, (server) => walk(server, this.host.home, signal))
    return entries.filter(({ reading }) => reading === null).map(({ name }) => name)
  }

  /** Every file of the folder, each read or with its reason. A folder that cannot be used is the only entry. */
  readFolder(folder: string, options: ReadOptions): Promise<Source[]> {
    return this.readTree(folder, 'folder', options)
  }

  /** Files and folders that belong to one thread, so nothing of them outlives it. */
  async readDropped(paths: string[], options: ReadOptions): Promise<Source[]> {
    const inspected = await Promise.all(paths.map(inspectPath))
    const files = inspected.filter(({ kind }) => kind === 'file')
    const sources = await readAll(files, options, async ({ path }) => ({
      source: path,
      name: basename(path),
      via: 'dropped',
      ...(await this.reader.dropped(path, options.signal)),
    }))
    const trees: Source[][] = []
    for (const { path } of inspected.filter(({ kind }) => kind === 'folder')) {
      const tree = await this.readTree(path, 'dropped', options)
      trees.push(
        tree.map((entry) => (entry.source === path ? entry : { ...entry, name: `${basename(path)}/${entry.name}` })),
      )
    }
    return [...sources, ...trees.flat()]
  }

  /** Starts the parsers while the research is being planned, since a researcher's first pages all come at once. */
  warmUp(): void {
    const request = { path: join(this.host.resources, 'warm-up.html'), name: 'warm-up.html', password: null }
    for (let child = 0; child < PARSERS; child++) void this.parser.parse(request)
  }

  /** For what comes from elsewhere than the user's disk. */
  async readBytes(original: Original, signal: AbortSignal): Promise<Reading> {
    return readingOf(await this.snapshotter.take(original, signal))
  }

  discard(snapshotIds: string[]): Promise<void> {
    return this.snapshotter.discard(snapshotIds)
  }

  async close(): Promise<void> {
    await Promise.all([this.servers.close(), this.parser.close()])
  }

  private async readTree(folder: string, via: 'folder' | 'dropped', options: ReadOptions): Promise<Source[]> {
    const problem = await problemWithFolder(folder)
    if (problem !== null) return [{ source: folder, name: basename(folder), via, ...unreadable(problem) }]
    return this.browse(folder, async (server) =>
      readAll(await walk(server, this.host.home, options.signal), options, async ({ source, name, reading }) => ({
        source,
        name,
        via,
        ...(reading ?? (await this.reader.inFolder(server, source, via === 'folder', options.signal))),
      })),
    )
  }
}

async function readAll<Item>(
  items: Item[],
  options: ReadOptions,
  read: (item: Item) => Promise<Source>,
): Promise<Source[]> {
  const limit = pLimit(FILES_AT_ONCE)
  let done = 0
  try {
    return await limit.map(items, async (item) => {
      options.signal.throwIfAborted()
      const source = await read(item)
      options.onProgress((done += 1), items.length)
      return source
    })
  } finally {
    limit.clearQueue()
  }
}
