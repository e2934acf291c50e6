import { basename, dirname } from 'node:path'
import pLimit from 'p-limit'
import type { Source } from '../../store/runs/sources'
import type { Exclusions } from '../exclusions'
import { FORGOTTEN, skipped, unreadable } from './file-problems'
import { FILES_AT_ONCE, type FileReader } from './file-reader'
import type { FolderServers } from './filesystem-server'
import type { SnapshotHolder } from './snapshotter'
import { entriesOfZip, inspectPath, walk, type FolderEntry } from './walk'

export interface DroppedParts extends SnapshotHolder {
  reader: FileReader
  servers: FolderServers
  exclusions: Exclusions
  dataFolder: string
  onProgress(done: number, total: number): void
}

/** Files and folders that belong to one thread. They are not watched, and nothing of them outlives it. */
export async function readDropped(paths: string[], parts: DroppedParts): Promise<Source[]> {
  const inspected = await Promise.all(paths.map(inspectPath))
  const exclusionOf = parts.exclusions.byPath()
  const files: FolderEntry[] = []
  for (const { path } of inspected.filter(({ kind }) => kind === 'file')) {
    const members = exclusionOf(path) ? null : await entriesOfZip(path, dirname(path))
    if (members) await parts.exclusions.recognise(toRead(members), path, parts.signal)
    for (const entry of members ?? [{ source: path, name: basename(path), reading: null }]) files.push(entry)
  }
  const isExcluded = parts.exclusions.byPath()
  const sources = await readAll(files, parts, async ({ source, name, reading }) => {
    const { state, reason, snapshotId } =
      reading ??
      (isExcluded(source) ? skipped(FORGOTTEN) : await parts.reader.dropped(source, paths.includes(source), parts))
    return { source, name, via: 'dropped', state, reason, snapshotId }
  })
  const trees: Source[][] = []
  for (const { path, problem } of inspected.filter(({ kind }) => kind === 'folder')) {
    if (problem === null) trees.push(await readTree(path, parts))
    else trees.push([{ source: path, name: basename(path), via: 'dropped', ...unreadable(problem) }])
  }
  return [...sources, ...trees.flat()]
}

function readTree(folder: string, parts: DroppedParts): Promise<Source[]> {
  return parts.servers.use(folder, async (server) => {
    const entries = await walk(server, parts.dataFolder, parts.signal)
    const excluded = await parts.exclusions.recognise(toRead(entries), folder, parts.signal)
    return readAll(entries, parts, async ({ source, name, reading }) => {
      const { state, reason, snapshotId } =
        reading ?? (excluded.has(source) ? skipped(FORGOTTEN) : await parts.reader.inFolder(server, source, parts))
      return { source, name: `${basename(folder)}/${name}`, via: 'dropped', state, reason, snapshotId }
    })
  })
}

function toRead(entries: FolderEntry[]): string[] {
  return entries.flatMap(({ source, reading }) => (reading ? [] : source))
}

async function readAll<Item>(
  items: Item[],
  parts: DroppedParts,
  read: (item: Item) => Promise<Source>,
): Promise<Source[]> {
  const limit = pLimit(FILES_AT_ONCE)
  let done = 0
  try {
    return await limit.map(items, async (item) => {
      parts.signal.throwIfAborted()
      const source = await read(item)
      parts.onProgress((done += 1), items.length)
      return source
    })
  } finally {
    limit.clearQueue()
  }
}
