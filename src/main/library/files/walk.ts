import { access, constants, readdir } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, posix, relative, sep } from 'node:path'
import type { GivenDetails } from '@shared/contract/library'
import { SECRET } from '../../documents/bytes/identify'
import { isNamedAsSecret } from '../../documents/bytes/secrets'
import { bytesOfPath } from '../../platform/paths'
import type { Reading } from '../../store/runs/sources'
import { explainFileError, readingOfError, reasonToIgnore, skipped, unreadable } from './file-problems'
import { DEEPEST_FOLDER, RefusedError, type FilesystemServer } from './filesystem-server'
import { findUserFile } from './user-file'
import { isNamedZip, membersOf } from './zip-folder'

const TOO_DEEP = `Folders are read to a depth of ${DEEPEST_FOLDER}, and this one is deeper. Add it as a folder of its own.`
const SHADOWED = 'Another file here has the same name in another encoding. Rename one of them.'
const IN_BACKUP_FOLDER =
  /(?:^|\/)(?:_?bak|(?:[^/]*[ _.-])?back-?ups?[\d _.-]*|version-files|trash|recycle(?:d| ?bin)?|deleted items)\//i

export interface FolderEntry {
  source: string
  /** Within the folder, with forward slashes on every system. */
  name: string
  /** Set for a file that can be skipped or refused without opening it. */
  reading: Reading | null
  /** What Zotero says of it, and a digest that changes when that does. */
  details?: GivenDetails
  version?: string
  /** Only for a document that is in Zotero's database, and so has no file to give them. */
  size?: number
  modifiedAt?: string | null
}

/** Every file, sorted. A subfolder that is left out or unreadable is one entry. */
export async function walk(server: FilesystemServer, dataFolder: string, signal: AbortSignal): Promise<FolderEntry[]> {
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
      const reason = source === dataFolder ? 'This is Footnote’s own data.' : reasonToSkip(name, isDirectory)
      if (reason !== null) found.push([entryOf(source, skipped(reason))])
      else if (isShadowed) found.push([entryOf(source, unreadable(SHADOWED))])
      else if (isDirectory) found.push(await visitSubfolder(source, depth + 1))
      else found.push((await entriesOfZip(source, server.folder, server)) ?? [entryOf(source, null)])
    }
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

  return withoutStaleCopies((await visit(server.folder, 0)).toSorted((a, b) => (a.name < b.name ? -1 : 1)))
}

function reasonToSkip(name: string, isDirectory: boolean): string | null {
  return !isDirectory && isNamedAsSecret(name) ? SECRET : reasonToIgnore(name)
}

/**
 * A zip's files, named within `folder`, or null if `path` is no zip of files. One that cannot be used is the only entry.
 * `server` is asked first, since the zip may be a link out of its folder.
 */
export async function entriesOfZip(
  path: string,
  folder: string,
  server?: FilesystemServer,
): Promise<FolderEntry[] | null> {
  if (!isNamedZip(path)) return null
  const readings = new Map<string, Reading | null>()
  try {
    await server?.admit(path)
    const members = await membersOf(path)
    if (!members) return null
    for (const [name, { problem }] of members) {
      const parts = name.split('/')
      const reasons = parts.map((part, index) => reasonToSkip(part, index < parts.length - 1))
      const reason = reasons.find(Boolean)
      // A subfolder that is left out is one entry.
      if (reason) readings.set(join(path, ...parts.slice(0, reasons.indexOf(reason) + 1)), skipped(reason))
      else readings.set(join(path, name), problem === null ? null : unreadable(problem))
    }
  } catch (error) {
    readings.set(path, readingOfError(error))
  }
  return [...readings].map(([source, reading]) => ({ source, name: nameWithin(folder, source), reading }))
}

/** What a file that is used by itself stands for: itself, or the files of a zip. */
export async function entriesOfFile(path: string): Promise<FolderEntry[]> {
  return (await entriesOfZip(path, dirname(path))) ?? [{ source: path, name: basename(path), reading: null }]
}

/**
 * Skips a file in a backup folder where the live file is there too, and reads any other. A copy has the live file's name,
 * perhaps with a date or a number after it, or lies in a folder of that name.
 */
function withoutStaleCopies(entries: FolderEntry[]): FolderEntry[] {
  const readable = entries.filter(({ name, reading }) => reading === null && !IN_BACKUP_FOLDER.test(name))
  const live = new Map(readable.map(({ name }) => [posix.basename(name).toLowerCase(), name]))
  return entries.map((entry) => {
    if (entry.reading !== null || !IN_BACKUP_FOLDER.test(entry.name)) return entry
    const { dir, name, ext } = posix.parse(entry.name.toLowerCase())
    const original = [name, name.replace(/[ _.~(-]+\d[\d\W_tz]*$/, ''), posix.basename(dir)]
      .map((stem) => live.get(stem + ext))
      .find(Boolean)
    return original
      ? { ...entry, reading: skipped(`It is a backup of ${original}. To use it, add it by itself.`) }
      : entry
  })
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
    const { zip, stats } = await findUserFile(path)
    const bytes = await bytesOfPath(zip ?? path)
    if (stats.isDirectory()) kind = 'folder'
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
