import { lstat } from 'node:fs/promises'
import { basename } from 'node:path'
import pLimit from 'p-limit'
import { HEAD_BYTES, screenPlaceholder, screenUnnamed } from '../../documents/bytes/identify'
import { failure } from '../../documents/reader'
import type { ChoicesUsed, ParseFailure } from '../../documents/types'
import { bytesOfPath } from '../../platform/paths'
import { explainStorageFailure } from '../../store/database'
import type { Reading } from '../../store/runs/sources'
import { readingOfError, skipped, unreadable, ZipError } from './file-problems'
import { LARGEST_SERVED_BYTES, RefusedError, type FilesystemServer } from './filesystem-server'
import { contentOf, type Original, type SnapshotHolder, type SnapshotOutcome, type Snapshotter } from './snapshotter'
import { findUserFile, zipAround, type UserFile } from './user-file'

export interface FileReading extends Reading {
  /** Why it was not read. Trouble in opening it counts as `crashed`: it may go differently next time. */
  cause: ParseFailure['cause'] | null
  /** It takes a password, and was read with one before. */
  isLocked?: true
  used?: ChoicesUsed
}

type FromZotero = Pick<Original, 'zoteroItem' | 'details'>

/** Reads one of the user's files into a snapshot. Whatever is wrong with the file comes back as its reading. */
export class FileReader {
  /** Each single file of a project has an indexer of its own, and all of those start together. */
  private readonly inTurn = pLimit(FILES_AT_ONCE)

  constructor(private readonly snapshotter: Snapshotter) {}

  /** The server decides what lies inside its folder. */
  inFolder(server: FilesystemServer, path: string, holder: SnapshotHolder, password?: string): Promise<FileReading> {
    return accountFor(async () => {
      const onDisk = (await zipAround(path)) ?? path
      if ((await lstat(await bytesOfPath(onDisk))).isSymbolicLink()) await server.admit(onDisk)
      const load = async (file: UserFile): ReturnType<Original['load']> =>
        file.zip === null && file.size <= LARGEST_SERVED_BYTES
          ? server.read(path)
          : server.admit(onDisk).then(() => file.load())
      return this.snapshot(path, false, holder, load, password)
    })
  }

  /** A file that the user handed over, wherever it is: by name, or in a zip that they named. */
  dropped(path: string, isNamed: boolean, holder: SnapshotHolder, password?: string): Promise<FileReading> {
    return this.inTurn(accountFor, () => this.snapshot(path, isNamed, holder, (file) => file.load(), password))
  }

  /** A file that a Zotero item has. */
  attached(path: string, known: FromZotero, holder: SnapshotHolder, password?: string): Promise<FileReading> {
    return accountFor(() => this.snapshot(path, false, holder, (file) => file.load(), password, known))
  }

  /** An abstract or a note from Zotero's database. */
  written(path: string, html: string, known: FromZotero, holder: SnapshotHolder): Promise<FileReading> {
    const content = contentOf(new TextEncoder().encode(html))
    return accountFor(() => this.snapshotter.take({ origin: path, name: 'text.html', ...known, ...content }, holder))
  }

  private async snapshot(
    path: string,
    isNamed: boolean,
    holder: SnapshotHolder,
    load: (file: UserFile) => ReturnType<Original['load']>,
    password?: string,
    known?: FromZotero,
  ): Promise<SnapshotOutcome> {
    holder.signal.throwIfAborted()
    const file = await findUserFile(path)
    const head = await screen(path, file, isNamed)
    if ('ok' in head) return head
    const original = { origin: path, name: basename(path), head, size: file.size, password, ...known }
    return this.snapshotter.take({ ...original, load: () => load(file) }, holder)
  }
}

/** The file's first bytes, or why it is not to be read. */
async function screen(path: string, file: UserFile, isNamed: boolean): Promise<Uint8Array | ParseFailure> {
  if (file.stats.isDirectory())
    return failure('unsupported', 'This is a link to a subfolder, which is read under its own name.')
  // Opening a pipe or a device could block for ever.
  if (!file.stats.isFile()) return failure('unsupported', 'This is not an ordinary file.')
  const placeholder = screenPlaceholder(path)
  if (placeholder) return placeholder
  const start = await file.start()
  return (isNamed ? null : screenUnnamed(path, start)) ?? start.subarray(0, HEAD_BYTES)
}

/**
 * Returns a problem with the user's file as its reading. A failure of our own storage, or a cancellation, is thrown.
 */
async function accountFor(read: () => Promise<SnapshotOutcome>): Promise<FileReading> {
  try {
    const outcome = await read()
    return {
      ...readingOf(outcome),
      used: outcome.used,
      ...(outcome.ok ? { cause: null, isLocked: outcome.isLocked } : { cause: outcome.cause }),
    }
  } catch (error) {
    const isReadError = error instanceof Error && 'syscall' in error && explainStorageFailure(error) === null
    if (error instanceof ZipError) return { ...unreadable(error.message), cause: 'damaged' }
    if (isReadError || error instanceof RefusedError) return { ...readingOfError(error), cause: 'crashed' }
    throw error
  }
}

export function readingOf(outcome: SnapshotOutcome): Reading {
  if (outcome.ok) return { state: 'read', reason: outcome.warning, snapshotId: outcome.snapshotId }
  return outcome.cause === 'unsupported' ? skipped(outcome.reason) : unreadable(outcome.reason)
}

/** Enough to keep the parsers busy while the next files are being copied and the last ones stored. */
export const FILES_AT_ONCE = 6
