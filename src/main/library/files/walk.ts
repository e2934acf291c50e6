import { access, constants, readdir, stat } from 'node:fs/promises'
import { isAbsolute, join, relative, sep } from 'node:path'
import { bytesOfPath } from '../../platform/paths'
import type { Reading } from '../../store/runs/sources'
import { explainFileError, readingOfError, reasonToIgnore, skipped, unreadable } from './file-problems'
import { DEEPEST_FOLDER, RefusedError, type FilesystemServer } from './filesystem-server'

const TOO_DEEP = `Folders are read to a depth of ${DEEPEST_FOLDER}, and this one is deeper. Add it as a folder of its own.`
const SHADOWED = 'Another file here has the same name in another encoding. Rename one of them.'

export interface FolderEntry {
  source: string
  /** Within the folder, with forward slashes on every system. */
  name: string
  /** Set for a file that can be skipped or refused without opening it. */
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

const EMPTY = 'The folder is empty. Put documents in it, or choose another.'

interface InspectedPath {
  path: string
  kind: 'file' | 'folder'
  problem: string | null
}

/** A quick look at something that the user chose, without reading it. */
export async function inspectPath(path: string): Promise<InspectedPath> {
  if (!isAbsolute(path)) return { path, kind: 'file', problem: 'This is not a full path. Choose it again.' }
  let kind: InspectedPath['kind'] = 'file'
  try {
    const bytes = await bytesOfPath(path)
    if ((await stat(bytes)).isDirectory()) kind = 'folder'
    await access(bytes, constants.R_OK)
    const isEmpty = kind === 'folder' && (await readdir(bytes)).every((name) => reasonToIgnore(name) !== null)
    return { path, kind, problem: isEmpty ? EMPTY : null }
  } catch (error) {
    return { path, kind, problem: explainFileError(error) }
  }
}

/** Why `path` cannot be the folder to research, or null. */
export async function problemWithFolder(path: string): Promise<string | null> {
  const { kind, problem } = await inspectPath(path)
  return problem ?? (kind === 'file' ? 'This is a file, not a folder. Add it as a file instead.' : null)
}

/** As `problemWithFolder`, but an empty folder may yet be filled. */
export async function problemWithListing(path: string): Promise<string | null> {
  const problem = await problemWithFolder(path)
  return problem === EMPTY ? null : problem
}
