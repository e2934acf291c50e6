import { join, relative, sep } from 'node:path'
import type { Reading } from '../../store/runs/sources'
import { readingOfError, reasonToIgnore, skipped, unreadable } from './file-problems'
import { DEEPEST_FOLDER, RefusedError, type FilesystemServer } from './filesystem-server'

const TOO_DEEP = `Folders are read to a depth of ${DEEPEST_FOLDER}, and this one is deeper. Add it as a folder of its own.`
const SHADOWED = 'Another file here has the same name in another encoding. Rename one of them.'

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

  async function visit(directory: string, depth: number): Promise<FolderEntry[]> {
    signal.throwIfAborted()
    const found: FolderEntry[][] = []
    for (const { name, isDirectory, isShadowed } of await server.list(directory)) {
      const source = join(directory, name)
      const reason = source === dataFolder ? 'This is Footnote’s own data.' : reasonToIgnore(name)
      if (reason !== null) found.push([entryOf(source, skipped(reason))])
      else if (isShadowed) found.push([entryOf(source, unreadable(SHADOWED))])
      else found.push(isDirectory ? await visitSubfolder(source, depth + 1) : [entryOf(source, null)])
    }
    directories.push(directory)
    return found.flat()
  }

  async function visitSubfolder(source: string, depth: number): Promise<FolderEntry[]> {
    if (depth > DEEPEST_FOLDER) return [entryOf(source, unreadable(TOO_DEEP))]
    try {
      return await visit(source, depth)
    } catch (error) {
      if (error instanceof RefusedError) return [entryOf(source, readingOfError(error))]
      throw error
    }
  }

  return { entries: (await visit(server.folder, 0)).toSorted((a, b) => (a.name < b.name ? -1 : 1)), directories }
}

export function nameWithin(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/')
}
