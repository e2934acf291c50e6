import { join, relative, sep } from 'node:path'
import type { Reading } from '../store/sources'
import { readingOfError, reasonToIgnore, skipped } from './file-problems'
import { type FilesystemServer, RefusedError } from './filesystem-server'

export interface FolderEntry {
  source: string
  /** Within the folder, with forward slashes on every system. */
  name: string
  /** Set where the listing alone settles it. */
  reading: Reading | null
}

export interface Listing {
  /** Every file, sorted. A subfolder that is left out or unreadable is one entry. */
  entries: FolderEntry[]
  /** Those that were listed, with the folder itself. */
  directories: string[]
}

export async function walk(server: FilesystemServer, dataFolder: string, signal: AbortSignal): Promise<Listing> {
  const directories: string[] = []
  const entryOf = (source: string, reading: Reading | null): FolderEntry => ({
    source,
    name: nameWithin(server.folder, source),
    reading,
  })

  async function visit(directory: string): Promise<FolderEntry[]> {
    signal.throwIfAborted()
    const found: FolderEntry[][] = []
    for (const { name, isDirectory } of await server.list(directory)) {
      const source = join(directory, name)
      const reason = source === dataFolder ? 'This is Footnote’s own data.' : reasonToIgnore(name)
      if (reason !== null) found.push([entryOf(source, skipped(reason))])
      else found.push(isDirectory ? await visitSubfolder(source) : [entryOf(source, null)])
    }
    directories.push(directory)
    return found.flat()
  }

  async function visitSubfolder(source: string): Promise<FolderEntry[]> {
    try {
      return await visit(source)
    } catch (error) {
      if (error instanceof RefusedError) return [entryOf(source, readingOfError(error))]
      throw error
    }
  }

  return { entries: (await visit(server.folder)).toSorted((a, b) => (a.name < b.name ? -1 : 1)), directories }
}

export function nameWithin(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/')
}
